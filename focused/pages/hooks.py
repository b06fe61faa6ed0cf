"""How a feature takes part in reading a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.pages.directives import Directives
from focused.records.document import PageType
from focused.records.feature import parts
from focused.records.page import Download, Page


@dataclass(slots=True)
class Draft:
    """A web page that is parsed and not yet read. A hook may set the fields from `content` on."""

    download: Download
    tree: LexborHTMLParser
    directives: Directives
    window_title: str
    content: list[LexborNode] = field(default_factory=list)  # instead of what the reader would choose
    exclude: list[LexborNode] = field(default_factory=list)
    unshown_content: str = ""  # as HTML: content that the page holds only as data
    page_type: PageType | None = None
    notes: dict[str, Any] = field(default_factory=dict)  # JSON, which is stored with the page


class PageHook:
    """It runs in any process, and knows nothing but the page."""

    def read(self, draft: Draft) -> None:
        """Must leave the tree as it is."""

    def finish(self, page: Page) -> Page:
        return page

    def series_of(self, url: str) -> str | None:
        """For one numbered page of a longer text: the address that all its pages share, and no trap has."""
        return None


@cache
def page_hooks() -> Sequence[PageHook]:
    return [kind() for kind in parts("page_hook")]
