"""A page as downloaded, as analysed and as judged."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, groupby
from typing import Any, NamedTuple, Self

from focused.records.document import LIKELY, Block, Box, PageType, named, paragraphs, plain_text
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
    path: str = ""  # the nearest boxes around the link, such as "div.menu ul li"
    nofollow: bool = False
    language: str = ""  # of a translation that `hreflang` names
    block: int = -1  # an index into the page's blocks; -1 if it shows nothing
    box: int = 0
    in_content: bool = False
    is_pager: bool = False
    entry: int = -1  # on a list: the box of the entry that it belongs to
    leads_entry: bool = False  # it is that entry's own link, and not one of its tags


@dataclass(frozen=True)
class Page:
    """The one reading of a download. Whatever judges, compares, indexes or exports a page takes its `content`."""

    url: str
    title: str = ""  # the headline
    blocks: list[Block] = field(default_factory=list)  # all that it shows, with its menus
    links: list[Link] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # none if the file was no HTML
    added: list[Block] = field(default_factory=list)  # content from beyond its body, such as what a spider found
    continued: list[Block] = field(default_factory=list)  # the content of its later parts
    overruled: list[tuple[int, int]] = field(default_factory=list)  # by the site's template: a block, its likelihood
    masked: list[tuple[int, str]] = field(default_factory=list)  # a block, its text without what `ignore` selects
    window_title: str = ""  # as <title> has it
    author: str | None = None
    published: str | None = None  # an ISO date
    language: str | None = None
    description: str | None = None
    tags: list[str] = field(default_factory=list)
    breadcrumbs: list[str] = field(default_factory=list)
    next_part: str | None = None  # of an article on several pages
    page_type: PageType = "document"
    list_probability: float = 0.0
    canonical: str | None = None
    feeds: list[str] = field(default_factory=list)
    noindex: bool = False
    marks: list[str] = field(default_factory=list)  # what its spider found on it
    notes: dict[str, Any] = field(default_factory=dict)  # from page hooks
    truncated: bool = False  # it passed a limit, and the rest of its text or of its links is missing
    reading: str = ""  # names the reader and the selectors that made it. Empty if it was made from text

    @classmethod
    def of_text(cls, url: str, title: str, text: str, **fields: Any) -> Self:
        return cls(url, title, paragraphs(text), **fields)

    @cached_property
    def likelihoods(self) -> list[int]:
        """For each block, that it is the page's own content. All that tells content from the rest goes by these."""
        likelihoods = [block.likelihood for block in self.blocks]
        for index, likelihood in self.overruled:
            likelihoods[index] = likelihood
        return likelihoods

    @cached_property
    def content(self) -> list[Block]:
        return [*compress(self.blocks, map(LIKELY.__le__, self.likelihoods)), *self.added, *self.continued]

    @cached_property
    def text(self) -> str:
        if self.page_type != "thread":
            return plain_text(self.content)
        # Between two posts stand a name and a date, which are no content.
        runs = groupby(zip(self.blocks, self.likelihoods, strict=True), lambda pair: pair[1] >= LIKELY)
        posts = [plain_text(block for block, _ in run) for is_content, run in runs if is_content]
        return "\n\n".join(filter(None, [*posts, plain_text([*self.added, *self.continued])]))

    def blocks_in(self, box: int) -> list[Block]:
        return self.blocks[self.boxes[box].start : self.boxes[box].end]

    def plain(self) -> dict[str, Any]:
        """For JSON and for pickle, which takes plain tuples several times faster than named ones."""
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return values | {name: list(map(tuple, values[name])) for name in _ROWS}

    @classmethod
    def from_plain(cls, values: dict[str, Any]) -> Self:
        rows: dict[str, Any] = {name: named(kind, values[name]) for name, kind in _ROWS.items()}
        return cls(**values | rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Page.from_plain, (self.plain(),)


_ROWS: dict[str, type[tuple[Any, ...]]] = {
    "blocks": Block,
    "added": Block,
    "continued": Block,
    "boxes": Box,
    "links": Link,
}


class Selectors(NamedTuple):
    """CSS selectors that overrule the reader."""

    content: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()  # only in comparing versions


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


NO_SELECTORS = Selectors()
