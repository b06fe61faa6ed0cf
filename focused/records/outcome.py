"""What came of one fetch: the unit of commit."""

from dataclasses import dataclass, field
from enum import StrEnum

from focused.records.entry import Entry
from focused.records.page import Analysis, Download, Verdict


class Result(StrEnum):
    FETCHED = "fetched"
    NOT_MODIFIED = "not modified"
    REDIRECTED = "redirected"
    RETRY = "retry"  # it failed in a way that may pass
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class OwnRequest:
    """A request that a spider made itself."""

    entry: Entry
    priority: int = 0
    again: bool = False  # fetch it even if it was fetched before


@dataclass(frozen=True, slots=True)
class OwnItem:
    """An item that a spider made itself: the name of its class, and its fields as JSON."""

    type: str
    fields: str


@dataclass(slots=True)
class Outcome:
    entry: Entry
    result: Result
    reason: str | None = None
    download: Download | None = None
    analysis: Analysis | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by topic
    judged_by: dict[str, int] = field(default_factory=dict)  # the revision of the classifier behind each verdict
    follow_links: bool = True
    requests: list[OwnRequest] = field(default_factory=list)
    items: list[OwnItem] = field(default_factory=list)
    redirect: Entry | None = None
    retry_at: float | None = None
