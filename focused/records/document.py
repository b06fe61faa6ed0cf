"""What a page is made of: typed blocks of text, and the boxes that they stand in."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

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
    box: int = 0  # an index into the page's boxes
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


class Document(Protocol):
    """What the choice of content needs of a page."""

    @property
    def title(self) -> str: ...
    @property
    def window_title(self) -> str: ...
    @property
    def page_type(self) -> PageType: ...
    @property
    def blocks(self) -> list[Block]: ...
    @property
    def boxes(self) -> list[Box]: ...


def named(kind: type[_Row], rows: Iterable[Iterable[Any]]) -> list[_Row]:
    """Whole rows as named tuples, without a call in Python for each."""
    return list(map(tuple.__new__, repeat(kind), rows))


def plain_text(blocks: Iterable[Block]) -> str:
    """A block a line. Code keeps its own lines, and a row's cells are parted by tabs."""
    return "\n".join([block.text for block in blocks if block.text])


def paragraphs(text: str) -> list[Block]:
    """A block for each line that is not blank."""
    return [Block("paragraph", line) for line in map(str.strip, text.splitlines()) if line]
