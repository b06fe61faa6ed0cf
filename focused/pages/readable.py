"""A page as a person reads it. Too slow for the crawl itself: it runs when pages are exported or inspected."""

import re
import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborHTMLParser

from focused.language.summary import keywords, language, summary
from focused.pages.bylines import chinese_author, dateline, visible_text
from focused.pages.formats import decode, is_html
from focused.pages.hooks import page_hooks
from focused.pages.markup import read_markup
from focused.pages.workers import bounded
from focused.records.errors import FocusedError
from focused.records.page import Download, Page

if TYPE_CHECKING:
    from trafilatura.settings import Document

_SHORT_TEXT, _FIRST_PAGE = 500, 2000  # characters
# The extractor makes an empty cell for each place that a cell spans. Past this sum, every cell takes one place.
_MOST_SPANNED = 2000
_SPAN = re.compile(r"""(?<=\s)(?:col|row)span\s*=\s*(?:["']\s*)?\+?(\d{1,9})\d*["']?""", re.IGNORECASE)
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
    """Without the raw response, or if that cannot be read within the limits, the text is the one that was scored."""
    page = replace(page, links=[])
    try:
        return bounded(_read, page, download if download and is_html(download) else None)
    except FocusedError:
        raise
    except Exception:  # whatever one page does to a library, the export goes on
        return _read(page, None)


def _read(page: Page, download: Download | None) -> Readable:
    html, tree = _markup(download)
    found = _extract(html, page.url, bool(page.notes))
    article, comments = (found and found.text) or page.text, (found and found.comments) or ""
    text = next(filter(None, (hook.full_text(page, tree, article, comments) for hook in page_hooks())), article)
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
    """The article with its structure. Call it with a deadline."""
    return _extract(_markup(download)[0], download.url) if download else None


def _markup(download: Download | None) -> tuple[str, LexborHTMLParser]:
    html, tree, _ = read_markup(decode(download)[1] if download and is_html(download) else "")
    if sum(map(int, _SPAN.findall(html))) > _MOST_SPANNED:
        html = _SPAN.sub("", html)
    return html, tree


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
