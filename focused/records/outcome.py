"""What came of one fetch: the unit of commit."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from focused.records.entry import Entry
from focused.records.hits import Results
from focused.records.page import Analysis, Download, Listing, Verdict
from focused.records.reason import Reason

MAX_ATTEMPTS, MAX_REDIRECTS = 6, 10


class Result(StrEnum):
    FETCHED = "fetched"
    NOT_MODIFIED = "not modified"
    REDIRECTED = "redirected"
    RETRY = "retry"  # it failed in a way that may pass
    FAILED = "failed"
    SKIPPED = "skipped"
    ABSENT = "absent"  # a guessed sitemap is not there, which is no failure


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


MINOR = "minor"  # in place of a Change, for a version that is not worth reporting


@dataclass(slots=True)
class OwnRequest:
    """A request that a spider made itself."""

    entry: Entry
    priority: int = 0
    again: bool = False  # fetch it even if it was fetched before
    is_queued: bool = False  # set by the commit


@dataclass(frozen=True, slots=True)
class OwnItem:
    """An item that a spider made itself: the name of its class, and its fields as JSON."""

    type: str
    fields: str


@dataclass(slots=True)
class Outcome:
    entry: Entry
    result: Result
    reason: Reason | None = None
    download: Download | None = None
    as_sent: Download | None = None  # a redirect, or the response of which `download` is the rendering
    analysis: Analysis | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by topic
    judged_by: dict[str, int] = field(default_factory=dict)  # the revision of the classifier behind each verdict
    follow_links: bool = True
    requests: list[OwnRequest] = field(default_factory=list)
    items: list[OwnItem] = field(default_factory=list)
    redirect: Entry | None = None
    is_temporary: bool = False  # the redirect, by its status
    retry_at: float | None = None
    listing: Listing | None = None
    results: Results | None = None  # of a search
    is_invited: bool = False  # the server said when to try again
    is_incomplete: bool = False  # the page lacks what its scripts would load
    is_spiders: bool = False  # a callback of the spider's own takes the answer, whatever that is
    most_attempts: int = MAX_ATTEMPTS
    most_redirects: int = MAX_REDIRECTS
    flags: set[str] = field(default_factory=set)  # for features
    # Set by the commit:
    change: Change | None = None
    relevant_before: list[str] = field(default_factory=list)  # the topics of the version that it replaces
    is_listed: bool = True  # False for a copy, and for a page that asks not to be indexed

    @property
    def is_page(self) -> bool:
        """Whether it counts against the budget."""
        is_answer = self.result in (Result.FETCHED, Result.NOT_MODIFIED)
        return is_answer and self.listing is None and self.entry.policy.costs_budget

    @property
    def is_last_attempt(self) -> bool:
        return self.entry.attempts + 1 >= self.most_attempts

    def is_new_and_relevant(self, topics: Iterable[str]) -> bool:
        return self.change is Change.NEW and self.is_listed and any(self.verdicts[name].relevant for name in topics)
