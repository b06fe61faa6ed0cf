"""A feature's share of `status`, `inspect`, `export` and alerts."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from focused.records.event import Event
from focused.records.feature import parts

if TYPE_CHECKING:  # the command line loads this module for its flags, and must start quickly
    from focused.records.page import Download
    from focused.store import Database
    from focused.topics.topic import Topic

AlertCheck = Callable[["Database", Event], list[str]]  # what to say of an event; nothing if it is not wanted


class ExportFlag(NamedTuple):
    name: str
    help: str
    ending: str  # of its files, which no other export has
    noun: str  # for what it counts


class InspectFlag(NamedTuple):
    name: str
    help: str
    fields: Mapping[str, Any]  # of the topic with which URLs are then fetched


class Switch(NamedTuple):
    """A topic's field that the dashboard offers, also beside the feature's advice."""

    field: str
    label: str


class Report:
    switch: ClassVar[Switch | None] = None
    export_flag: ClassVar[ExportFlag | None] = None
    inspect_flag: ClassVar[InspectFlag | None] = None
    finds: ClassVar[str | None] = None  # the field of `inspect` that holds what `find` returns
    mark: ClassVar[str | None] = None  # for a page on which it finds anything

    def status(self, db: "Database") -> dict[str, Any]:
        """More fields."""
        return {}

    def advice(self, status: Mapping[str, Any]) -> list[str]:
        """What only the user can put right."""
        return []

    def find(self, download: "Download") -> list[dict[str, Any]]:
        """It runs in another process, with a deadline."""
        return []

    def line(self, found: Mapping[str, Any]) -> str:
        """One thing that `find` returned, for people."""
        return ""

    def alert(self, topic: "Topic", text: str) -> AlertCheck | None:
        """For an entry of `alerts` that is this feature's, and no search query."""
        return None

    def export(self, path: Path, db: "Database", topic: str | None, include_irrelevant: bool) -> int:
        """Return the count."""
        raise NotImplementedError


@cache
def reports() -> Sequence[Report]:
    return [kind() for kind in parts("report")]
