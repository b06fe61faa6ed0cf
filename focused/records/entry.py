"""A row of the queue."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from focused.records.urls import fingerprint, host_of

# Scores from here up are set by the kind of request, not by a strategy.
PINNED = 1e12
REVISIT_SCORE = PINNED
SEED_SCORE = 2 * PINNED
EXAMPLE_SCORE = 3 * PINNED
LAST = -1e5  # as a bonus: behind every link that is not suspected of leading into a trap


class Kind(StrEnum):
    PAGE = "page"
    EXAMPLE = "example"
    SITEMAP = "sitemap"
    FEED = "feed"
    REVISIT = "revisit"
    QUERY = "query"  # to a search engine
    IMAGE = "image"
    AUDIO = "audio"
    VIDEO = "video"
    FORM = "form"  # a form's submission, or a later page of its results
    ROBOTS = "robots"  # made by the frontier, and never stored in the queue


LISTINGS = (Kind.SITEMAP, Kind.FEED)
MEDIA = (Kind.IMAGE, Kind.AUDIO, Kind.VIDEO)
EMPTY_SHELL = "an empty shell"  # noted on an entry that is done
NOT_ASKED_FOR = "media no longer asked for"


def media_key(url: str) -> int:
    """Not the key of a link to the same URL: an image's address may turn out to be a page's."""
    return fingerprint(url, "media")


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
    reason: str | None = None  # why it failed or was skipped
    etag: str | None = None
    last_modified: str | None = None

    @classmethod
    def of(cls, url: str, **fields: Any) -> Self:
        """The entry for a GET of a resolved URL."""
        return cls(fingerprint(url), url, host_of(url), **fields)

    @property
    def is_guess(self) -> bool:
        return self.kind in LISTINGS and self.key == guess_key(self.url)

    @property
    def is_waiting(self) -> bool:
        return self.state in (State.QUEUED, State.DEFERRED)
