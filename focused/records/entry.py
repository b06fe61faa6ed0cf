"""A row of the queue."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, Self

from focused.records.feature import Reach, RequestKind, features
from focused.records.reason import Reason
from focused.records.urls import fingerprint, host_of


class Kind(StrEnum):
    """The core's kinds of request. Features add others."""

    PAGE = "page"
    EXAMPLE = "example"
    SITEMAP = "sitemap"
    FEED = "feed"
    REVISIT = "revisit"
    ROBOTS = "robots"  # made by the frontier, and never stored in the queue


ORIGIN = "unfiltered_from"  # in a stored request with dont_filter: which callback gave it, and as which of its kind
LISTINGS = (Kind.SITEMAP, Kind.FEED)


_PAGE = RequestKind()
_LISTING = RequestKind(costs_budget=False, reach=Reach.BLOCKS)  # a URL that was taken for one may be a page
_KINDS: dict[str, RequestKind] = {
    Kind.EXAMPLE: RequestKind(outlives_redirect=True),
    Kind.ROBOTS: RequestKind(is_page=False, costs_budget=False),
} | dict.fromkeys(LISTINGS, _LISTING)


@cache
def policy_of(kind: str) -> RequestKind:
    return next((kinds[kind] for kinds in (_KINDS, *(each.kinds for each in features())) if kind in kinds), _PAGE)


def guess_key(url: str) -> int:
    """For a sitemap that nothing names. Its absence says nothing about a link to the URL, or to where it redirects."""
    return fingerprint(url, "guess")


class State(StrEnum):
    QUEUED = "queued"
    DEFERRED = "deferred"  # goes back to QUEUED at `due_at`
    DONE = "done"
    REDIRECTED = "redirected"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(slots=True)
class Entry:
    """The fields are the queue's columns, in their order."""

    key: int
    url: str
    host: str
    kind: str = Kind.PAGE
    state: str = State.QUEUED
    depth: int = 0
    parent: int | None = None  # the key of the page on which it was first found
    spider: str | None = None  # set when only this spider can handle it
    request: str | None = None  # JSON: callback, method, body, headers, meta. None for a plain link
    due_at: float | None = None  # the earliest time of the next try or revisit
    attempts: int = 0  # tries that failed in a row
    redirects: int = 0  # redirects that led here
    redirect_to: int | None = None
    reason: Reason | None = None  # why it failed or was skipped
    etag: str | None = None
    last_modified: str | None = None

    @classmethod
    def of(cls, url: str, **fields: Any) -> Self:
        """The entry for a GET of a resolved URL."""
        return cls(fingerprint(url), url, host_of(url), **fields)

    @property
    def policy(self) -> RequestKind:
        return policy_of(self.kind)

    @property
    def is_guess(self) -> bool:
        return self.kind in LISTINGS and self.key == guess_key(self.url)

    @property
    def is_waiting(self) -> bool:
        return self.state in (State.QUEUED, State.DEFERRED)

    @property
    def is_plain_link(self) -> bool:
        return self.kind == Kind.PAGE and self.spider is None and self.request is None
