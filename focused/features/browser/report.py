"""The shells in `status`, and `inspect --render`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from focused.records.reason import Message
from focused.service.reports import InspectFlag, Report, Switch

if TYPE_CHECKING:
    from focused.store import Database


class ShellReport(Report):
    switch = Switch("render", Message("Run the scripts of pages that come back empty"))
    inspect_flag = InspectFlag("render", "Run the scripts of URLs; needs the browser extra.", {"render_urls": ["."]})

    def status(self, db: "Database") -> dict[str, Any]:
        from focused.features.browser.reasons import EMPTY_SHELL
        from focused.records.entry import State

        return {"shells": db.queue.count_by_reason(State.DONE).get(EMPTY_SHELL, 0)}

    def advice(self, status: Mapping[str, Any]) -> list[str]:
        count = status["shells"]
        return [
            Message("Pages that stay empty unless their scripts are run, with --render: {}.", format(count, ","))
        ] * bool(count)
