"""A page's forms, in `inspect`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from focused.service.reports import Report

if TYPE_CHECKING:
    from focused.records.page import Download


class FormReport(Report):
    finds = "forms"

    def find(self, download: "Download") -> list[dict[str, Any]]:
        from focused.features.forms.markup import describe, find_forms

        return list(map(describe, find_forms(download)))

    def line(self, found: Mapping[str, Any]) -> str:
        kind = "searchable" if found["searchable"] else "not searchable"
        return f"form       {kind}: {found['method']} {found['action'] or 'to a script'}"
