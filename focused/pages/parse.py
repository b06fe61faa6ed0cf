"""A download as a Page."""

from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from focused.pages.links import find_links
from focused.records.page import Download, Page

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_TITLE_CHARACTERS = 500


class Unreadable(Exception):
    """The download is no page that can be read. The message is the reason, as `focused status` counts it."""


def media_type(download: Download) -> str:
    return (download.content_type or "").partition(";")[0].strip().lower() or "text/html"


def is_html(download: Download) -> bool:
    return media_type(download) in _HTML_TYPES


def decode(download: Download) -> tuple[str, str]:
    """The encoding and the text."""
    return html_to_unicode(download.content_type, download.body, url=download.url)


def parse(download: Download) -> Page:
    if not is_html(download):
        raise Unreadable("not a web page")
    encoding, html = decode(download)
    tree = LexborHTMLParser(html)
    title = _title(tree)
    return Page(download.url, title, _main_text(html), find_links(tree, download.url, encoding))


def _title(tree: LexborHTMLParser) -> str:
    for selector in ("title:not(svg title)", "h1"):
        if (node := tree.css_first(selector)) and (words := node.text(separator=" ").split()):
            return " ".join(words)[:_TITLE_CHARACTERS]
    return ""


def _main_text(html: str) -> str:
    text: str = extract_plain_text(
        html, main_content=True, alt_texts=False, comments=False, post_meta=False, list_bullets=False
    )
    return text
