"""The pages that wait for a login, in `status`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from focused.records.reason import Message
from focused.service.reports import Report

if TYPE_CHECKING:
    from focused.store import Database


class LoginReport(Report):
    def status(self, db: "Database") -> dict[str, Any]:
        from focused.features.logins.tables import LoginQueries

        return {"awaiting_login": db.of(LoginQueries).awaiting_login() if db.private_sites.sites() else {}}

    def advice(self, status: Mapping[str, Any]) -> list[str]:
        return [
            Message("The login for {} has expired or failed. Pages that wait for it: {}.", host, format(count, ","))
            for host, count in status["awaiting_login"].items()
        ]
