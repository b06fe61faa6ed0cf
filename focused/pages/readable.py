"""A page as a person reads it. Too slow for the crawl itself: it runs when pages are exported or inspected."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborHTMLParser

from focused.language.gist import keywords, language, summary
from focused.pages.bylines import chinese_author, dateline, visible_text
from focused.pages.formats import decode, is_html
from focused.pages.forums.posts import posts_around
from focused.records.page import Download, Page

if TYPE_CHECKING:
    from trafilatura.settings import Document

_SHORT_TEXT, _FIRST_PAGE = 500, 2000  # characters
# A wider search takes any year in the page, such as the footer's, for its date.
_DATE_SEARCH = {"original_date": True, "extensive_search": False}


@dataclass(frozen=True, slots=True)
class Readable:
    text: str
    summary: str
    keywords: list[str]
    language: str | None
    author: str | None
    published: str | None
    truncated: bool


def read(page: Page, download: Download | None) -> Readable:
    """Without the raw response, the text is the one that was scored."""
    html = _html(download)
    found, tree = _extract(html, page.url, page.is_forum), LexborHTMLParser(html)
    text = _thread(page, tree, found) or (found and found.text) or page.text
    description, author, published = (found.description, found.author, found.date) if found else (None, None, None)
    code = language(f"{page.title}\n{text}", tree.root.attrs.get("lang") if tree.root else None)
    if code == "zh":
        author = chinese_author(tree, text, author)
    published = published or dateline(visible_text(tree) or text[:_FIRST_PAGE]) or page.published
    author = author or page.author
    return Readable(
        text, summary(text, description), keywords(page.title, text), code, author, published, page.truncated
    )


def main_content(download: Download | None) -> "Document | None":
    """The article with its structure."""
    return _extract(_html(download), download.url) if download else None


def _thread(page: Page, tree: LexborHTMLParser, found: "Document | None") -> str:
    """There is time here to look for posts on a page that the crawl did not take for a forum's."""
    if page.posts:
        return page.text
    if page.is_forum:  # a single reply repeats nothing, but it may be marked up as a comment
        return f"{found.text}\n\n{found.comments}" if found and found.comments else ""
    return "\n\n".join(posts_around(tree, (found and found.text) or page.text))


def _html(download: Download | None) -> str:
    return decode(download)[1] if download and is_html(download) else ""


def _extract(html: str, url: str, with_comments: bool = False) -> "Document | None":
    """The strict reading leaves out most clutter, but loses most of some pages that are no articles."""
    strict = _reading(html, url, with_comments, strict=True)
    if _length(strict) >= _SHORT_TEXT:
        return strict
    lenient = _reading(html, url, with_comments, strict=False)
    return lenient if _length(lenient) > 2 * _length(strict) else strict


def _length(found: "Document | None") -> int:
    return len(found.text or "") if found else 0


def _reading(html: str, url: str, with_comments: bool, strict: bool) -> "Document | None":
    if not html:
        return None
    with warnings.catch_warnings(action="ignore"):  # it warns of optional packages for fetching, which it never does
        from trafilatura import bare_extraction
        from trafilatura.settings import Document

    try:
        found = bare_extraction(
            html,
            url=url if url.startswith("http") else None,
            favor_precision=strict,
            include_comments=with_comments,
            with_metadata=True,
            date_extraction_params=dict(_DATE_SEARCH),
        )
    except RecursionError:
        return None
    return found if isinstance(found, Document) and found.text else None
