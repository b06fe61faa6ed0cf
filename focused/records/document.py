"""A page as it was read: typed blocks of text, the boxes that they stand in, links and metadata."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, Literal, NamedTuple, Self, TypeVar

Kind = Literal[
    "paragraph", "heading", "item", "term", "definition", "quote", "code", "row", "image", "caption", "formula"
]
PageType = Literal["article", "list", "thread", "product", "document", "other"]
# Start and end in the block's text, style, URL, and an image's alt text. An image takes up no text, and a formula
# takes in its delimiters. Spans nest, and never cross.
Style = Literal["link", "code", "strong", "emphasis", "tex", "image"]
Span = tuple[int, int, Style, str, str]

# A block's likelihood is in percent. No model gives the two ends: they mean that a selector or a feature decided.
EXCLUDED, LIKELY, CERTAIN = 0, 50, 100
# The base of a saved page that names none. Its links lead nowhere, but its menus are still menus.
NOWHERE = "http://saved.invalid/"

_Row = TypeVar("_Row", bound=tuple[Any, ...])


class Block(NamedTuple):
    kind: Kind
    text: str  # a row's cells are parted by tabs; an image has none
    spans: tuple[Span, ...] = ()
    level: int = 0  # of a heading; an item's number, or 0 for a bullet; a row's number in its table, from 0
    nesting: str = ""  # what it is inside, outermost first: "-" for each list item, ">" for each quotation
    language: str = ""  # of code
    box: int = 0  # an index into the document's boxes
    linked: int = 0  # characters in links to other pages
    self_linked: int = 0  # and in links to this page
    likelihood: int = CERTAIN  # that it is the page's own content

    @property
    def cells(self) -> list[str]:
        return self.text.split("\t")

    @property
    def depth(self) -> int:
        return self.nesting.count("-")


class Box(NamedTuple):
    """An element that holds blocks. Boxes are in page order; the first is the whole page, and its own parent."""

    parent: int
    name: str  # such as "div.menu", without what changes from page to page
    signature: int  # of the names from the root down: the same place on another page of the site has the same
    hints: int  # bits: what its tag, class and id say that it is for
    start: int  # it holds blocks[start:end]
    end: int


class PlacedLink(NamedTuple):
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
    block: int = -1  # an index into the document's blocks; -1 if it shows nothing
    box: int = 0
    in_content: bool = False
    is_pager: bool = False
    entry: int = -1  # on a list: the box of the entry that it belongs to
    leads_entry: bool = False  # it is that entry's own link, and not one of its tags


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # none if the file was no HTML
    links: list[PlacedLink] = field(default_factory=list)
    title: str = ""  # the headline
    window_title: str = ""  # as <title> has it
    author: str | None = None
    published: str | None = None  # an ISO date
    language: str | None = None
    description: str | None = None
    tags: list[str] = field(default_factory=list)
    breadcrumbs: list[str] = field(default_factory=list)
    next_part: str | None = None  # of an article on several pages
    page_type: PageType = "document"
    type_probability: float = 1.0
    list_probability: float = 0.0

    def blocks_in(self, box: int) -> list[Block]:
        return self.blocks[self.boxes[box].start : self.boxes[box].end]

    def plain(self) -> dict[str, Any]:
        """For JSON and for pickle, which takes plain tuples several times faster than named ones."""
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return values | {name: list(map(tuple, values[name])) for name in ("blocks", "boxes", "links")}

    @classmethod
    def from_plain(cls, values: dict[str, Any]) -> Self:
        blocks = ((kind, text, tuple(map(tuple, spans)), *rest) for kind, text, spans, *rest in values["blocks"])
        rows: dict[str, Any] = {"boxes": named(Box, values["boxes"]), "links": named(PlacedLink, values["links"])}
        rows["blocks"] = named(Block, blocks)
        return cls(**values | rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Document.from_plain, (self.plain(),)


def named(kind: type[_Row], rows: Iterable[Iterable[Any]]) -> list[_Row]:
    """Whole rows as named tuples, without a call in Python for each."""
    return list(map(tuple.__new__, repeat(kind), rows))
