"""The shells in `status`, and `inspect --render`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from focused.service.reports import InspectFlag, Report

if TYPE_CHECKING:
    from focused.store import Database


class ShellReport(Report):
    inspect_flag = InspectFlag("render", "Run the scripts of URLs; needs the browser extra.", {"render_urls": ["."]})

    def status(self, db: "Database") -> dict[str, Any]:
        from focused.features.browser.reasons import EMPTY_SHELL
        from focused.records.entry import State

        return {"shells": db.queue.count_by_reason(State.DONE).get(EMPTY_SHELL, 0)}

    def advice(self, status: Mapping[str, Any]) -> list[str]:
        count = status["shells"]
        return [f"Pages that stay empty unless their scripts are run, with --render: {count:,}."] if count else []
