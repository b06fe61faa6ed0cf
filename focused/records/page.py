"""A page as downloaded, as analysed and as judged."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Self

from focused.records.headers import HeaderLine, by_name
from focused.records.reason import Reason
from focused.records.terms import TermRuns, Terms


@dataclass(frozen=True, slots=True)
class Download:
    """A response as it came, after decompression."""

    url: str
    status: int
    headers: dict[str, str]  # for look-up: names in lower case, and one value each
    body: bytes
    sent_lines: tuple[HeaderLine, ...] = ()

    @classmethod
    def from_lines(cls, url: str, status: int, lines: Iterable[HeaderLine], body: bytes) -> Self:
        lines = tuple(lines)
        return cls(url, status, by_name(lines), body, lines)

    @property
    def header_lines(self) -> tuple[HeaderLine, ...]:
        """The headers as sent: in order, with their repeats, letter case and bytes."""
        return self.sent_lines or tuple(
            (name.encode("latin-1"), value.encode("latin-1")) for name, value in self.headers.items()
        )

    def header_values(self, name: str) -> list[str]:
        """Each line of a header by itself. `name` is in lower case."""
        return [value.decode("latin-1") for each, value in self.header_lines if each.lower() == name.encode()]

    @property
    def content_type(self) -> str | None:
        return self.headers.get("content-type")


class Link(NamedTuple):
    url: str
    key: int
    anchor: str = ""
    # The text between two links is shared out: its start is one's `after`, its end the other's `before`.
    before: str = ""
    after: str = ""
    position: float = 0.0  # how far down the page's text, from 0 to 1
    path: str = ""  # the nearest elements around the link, such as "div.menu ul li"
    nofollow: bool = False
    language: str = ""  # of a translation that only `hreflang` names


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str = ""
    text: str = ""  # the main content, as used for scoring
    links: list[Link] = field(default_factory=list)
    canonical: str | None = None
    feeds: list[str] = field(default_factory=list)
    noindex: bool = False
    marks: list[str] = field(default_factory=list)  # what its spider found on it
    # From a PDF's metadata. A web page's are read from its body when they are wanted.
    author: str | None = None
    published: str | None = None
    page_type: str = ""  # such as "thread"
    notes: dict[str, Any] = field(default_factory=dict)  # from page hooks
    truncated: bool = False  # it passed a limit, and the rest of its text or of its links is missing

    def __reduce__(self) -> tuple[Any, ...]:
        """Pages come from worker processes, and plain tuples are pickled several times faster than named ones."""
        values = {name: getattr(self, name) for name in self.__dataclass_fields__ if name != "links"}
        return _unpickled, (values, list(map(tuple, self.links)))


def _unpickled(values: dict[str, Any], links: list[tuple[Any, ...]]) -> Page:
    return Page(**values, links=list(map(partial(tuple.__new__, Link), links)))


class Packed(NamedTuple):
    """A page and its body, compressed for the store."""

    page: bytes
    body: bytes
    digest: int  # of the body


@dataclass(slots=True)
class Analysis:
    """A page with its hashed words. `link_terms` holds three texts for each link: before, anchor and after."""

    page: Page
    terms: Terms
    link_terms: TermRuns
    packed: Packed | None = field(default=None, init=False)  # if done ahead; a changed copy starts without it


@dataclass(frozen=True, slots=True)
class Verdict:
    score: float  # from 0 to 1
    relevant: bool


@dataclass(frozen=True, slots=True)
class Example:
    """A page that the user has judged, in the topic file or with a label. `text` is None until it is fetched."""

    source: str
    relevant: bool
    key: int | None = None
    title: str = ""
    text: str | None = None
    is_label: bool = False


class ChangeHistory(NamedTuple):
    """What revisits have seen of a page, with the recent ones counting most."""

    checks: float = 0.0
    changes: float = 0.0
    days: float = 0.0


class Listed(NamedTuple):
    url: str
    title: str = ""
    modified: float | None = None
    changes_every: float | None = None  # seconds
    is_listing: bool = False
    is_bare_date: bool = False  # `modified` is the start of a day, at any time of which it may have changed


@dataclass(frozen=True, slots=True)
class Listing:
    """A sitemap or a feed."""

    urls: list[Listed]
    is_feed: bool = False
    left_out: dict[Reason, int] = field(default_factory=dict)  # if it is cut: how many URLs, by reason
