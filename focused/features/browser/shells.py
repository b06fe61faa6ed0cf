"""Whether a page is an empty shell, which its scripts are meant to fill."""

import re
from itertools import islice

from focused.pages.formats import decode, is_html
from focused.pages.markup import quick_tree
from focused.records.page import Download, Page

_NOTICE_WORDS = 5  # "Loading, please wait a moment"
_FEW_WORDS = 25
# A shop's frame may have this many, in menus and notices that are not marked as such.
_FRAME_WORDS, _FRAME_CHARACTERS = 150, 1500
_PLACES_LOOKED_AT = 20
_SCRIPT = re.compile(rb"<script", re.IGNORECASE)
_WAITING = re.compile(r"loading|please wait|javascript|加[载載]|[载載]入|稍[候等]", re.IGNORECASE)
_CODE_TYPES = ("script", "module")  # text/javascript and its older names; not JSON or templates
_NOT_CONTENT = "script, style, noscript, template, svg, select, nav, header, footer, aside"
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, app-root, main, [ng-view], [ui-view], router-view"
_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,100}\}\}")
# A Chinese word has two characters, on average.
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\u3400-\u9fff]+")


def could_be_shell(page: Page) -> bool:
    return len(page.text) < _FRAME_CHARACTERS


def is_shell(download: Download) -> bool:
    return is_html(download) and bool(_SCRIPT.search(download.body)) and is_shell_html(decode(download)[1])


def is_shell_html(html: str) -> bool:
    tree = quick_tree(html)
    types = ((script.attrs.get("type") or "script").strip().lower() for script in tree.css("script"))
    if tree.body is None or not any(kind.endswith(_CODE_TYPES) for kind in types):
        return False
    tree.strip_tags(_NOT_CONTENT.split(", "))
    text = tree.body.text(separator=" ")
    words = _count_words(text, _FRAME_WORDS)
    if words >= _FRAME_WORDS:
        return False
    if words <= _NOTICE_WORDS or _PLACEHOLDER.search(text):
        return True
    places = tree.css(f"{_MOUNT_POINTS}, div[id]" if words < _FEW_WORDS else _MOUNT_POINTS)
    return any(_is_empty(node.text(separator=" ")) for node in places[:_PLACES_LOOKED_AT])


def _is_empty(text: str) -> bool:
    words = _count_words(text, _FEW_WORDS)
    return not words or (words <= _NOTICE_WORDS and bool(_WAITING.search(text)))


def _count_words(text: str, most: int) -> int:
    return sum(1 for _ in islice(_WORD.finditer(text), most))
