"""What happened to a page."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """A block before and after. One that was added has no old text, and one that was removed no new."""

    old: str
    new: str
    shape: int = 0  # if it may have changed by itself: the same for such blocks on all pages of the site
    is_routine: bool = False  # a figure that rose, or a link among others that rotate


@dataclass(frozen=True, slots=True)
class Event:
    sequence: int
    id: str  # the page's
    url: str
    title: str
    change: str  # new, changed or gone
    at: datetime
    news: bool = True  # False for a page that was there before the crawl reached it
    left_topic: bool = False
    edits: list[Edit] = field(default_factory=list)

    @property
    def key(self) -> int:
        return int.from_bytes(bytes.fromhex(self.id), "big", signed=True)

    @property
    def kind(self) -> str:
        """For people: new, found, changed, left or gone."""
        return "left" if self.left_topic else self.change if self.news else "found"

    def row(self) -> dict[str, Any]:
        """As `focused changes --json` has it."""
        row = {"sequence": self.sequence, "at": self.at.isoformat()}
        row |= {name: getattr(self, name) for name in ("change", "url", "title", "news", "left_topic")}
        added, removed = [each.new for each in self.edits], [each.old for each in self.edits]
        return row | {"added": [*filter(None, added)], "removed": [*filter(None, removed)]}


EVENT_FIELDS: dict[str, type] = {
    "sequence": int, "at": str, "change": str, "url": str, "title": str, "news": bool, "left_topic": bool,
    "added": list, "removed": list,
}  # fmt: skip
