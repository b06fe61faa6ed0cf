"""How a feature takes part in reading a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from focused.pages.directives import Directives
from focused.records.feature import parts
from focused.records.page import Download, Page


@dataclass(slots=True)
class Draft:
    """A web page that is parsed and not yet read. A hook may set the fields from `text` on."""

    download: Download
    tree: LexborHTMLParser
    directives: Directives
    title: str
    text: str = ""  # instead of the main content
    has_comments: bool = False  # they belong to its text
    page_type: str = ""
    notes: dict[str, Any] = field(default_factory=dict)  # JSON, which is stored with the page


class PageHook:
    """It runs in any process, and knows nothing but the page."""

    def read(self, draft: Draft) -> None:
        """Must leave the tree as it is."""

    def finish(self, page: Page) -> Page:
        return page

    def full_text(self, page: Page, tree: LexborHTMLParser, article: str, comments: str) -> str:
        """The text to export, if it is not the article."""
        return ""

    def series_of(self, url: str) -> str | None:
        """For one numbered page of a longer text: the address that all its pages share, and no trap has."""
        return None


@cache
def page_hooks() -> Sequence[PageHook]:
    return [kind() for kind in parts("page_hook")]
