"""A PDF's text, links and metadata.

PDFium is not thread-safe, and a hostile file can make it loop, crash or fill the memory. So call this in a worker.
"""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from time import process_time
from typing import Any, NamedTuple
from unicodedata import normalize

from pypdfium2 import PdfDocument, PdfiumError, raw

from focused.language.folding import HAN
from focused.pages.limits import MAX_CHARACTERS, MAX_LINKS, MAX_SECONDS, Unreadable
from focused.pages.properties import iso_day, real_title
from focused.records.reasons import DAMAGED_PDF, ENCRYPTED_PDF, SCANNED_PDF

_LEAST_LETTERS_A_PAGE = 5  # a scan may have its page numbers as text
# Fonts give ligatures, and radicals in place of the characters that look the same.
_PRESENTATION_FORM = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5\uf900-\ufaff]")
_BROKEN_WORD = re.compile("[\x02\xad\ufffe](?:\r\n)?")  # PDFium's marks for a hyphen at the end of a line
_CHINESE = re.compile(f"[{HAN}，、；：（）《》“”]")
_LETTER_SPACED = re.compile(f"(?<![{HAN}])(?:[{HAN}] ){{2,}}[{HAN}](?![{HAN}])")


class Pdf(NamedTuple):
    title: str
    text: str
    links: list[tuple[str, str]]  # targets as written, with their anchors
    author: str
    created: str | None
    truncated: bool


def read_pdf(body: bytes) -> Pdf:
    """Raises Unreadable."""
    try:
        with closing(PdfDocument(body)) as document:
            pages, links, is_cut = _read_pages(document)
            title, author, created = (_metadata(document, name) for name in ("Title", "Author", "CreationDate"))
    except PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable(ENCRYPTED_PDF if is_locked else DAMAGED_PDF) from None
    text = "\n\n".join(filter(None, map(_paragraphs, pages)))
    if sum(map(str.isalpha, text)) < _LEAST_LETTERS_A_PAGE * len(pages):
        raise Unreadable(SCANNED_PDF)
    if not real_title(title):
        lines = (line for page in pages for line in _plain(page).splitlines())
        title = next((line for line in lines if sum(map(str.isalpha, line)) > 1), "")
    return Pdf(title, text, links, author, iso_day(created.removeprefix("D:")[:8]), is_cut)


def _read_pages(document: Any) -> tuple[list[str], list[tuple[str, str]], bool]:
    """Each page's text, the links, and whether anything is left out."""
    pages: list[str] = []
    links: list[tuple[str, str]] = []
    room, deadline = MAX_CHARACTERS, process_time() + MAX_SECONDS / 2  # in time to hand over what there is
    for number in range(len(document)):
        # One broken page leaves the others readable.
        with suppress(PdfiumError), closing(document[number]) as page, closing(page.get_textpage()) as text:
            whole = text.get_text_range()
            pages.append(whole[:room])
            room -= len(whole)
            links += islice(_links(document, page, text), MAX_LINKS + 1 - len(links))
        if room < 0 or process_time() > deadline:
            break
    if not pages:
        raise Unreadable(DAMAGED_PDF)
    return pages, links, room < 0 or len(pages) < len(document) or len(links) > MAX_LINKS


def _links(document: Any, page: Any, text: Any) -> Iterator[tuple[str, str]]:
    """Each link's target, and the words under it."""
    place, link, box, target = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF(), ctypes.create_string_buffer(2048)
    while raw.FPDFLink_Enumerate(page, place, link):
        action = raw.FPDFLink_GetAction(link)
        if action and 1 < raw.FPDFAction_GetURIPath(document, action, target, len(target)) <= len(target):
            raw.FPDFLink_GetAnnotRect(link, box)
            bottom, top = sorted((box.bottom, box.top))
            yield target.value.decode(errors="replace"), text.get_text_bounded(box.left, bottom, box.right, top)[:200]


def _metadata(document: Any, name: str) -> str:
    with suppress(UnicodeError):
        return str(document.get_metadata_value(name)[:500].strip())
    return ""


def _plain(page: str) -> str:
    page = _PRESENTATION_FORM.sub(lambda match: normalize("NFKC", match[0]), _BROKEN_WORD.sub("", page))
    return _LETTER_SPACED.sub(lambda match: match[0].replace(" ", ""), page)


def _paragraphs(page: str) -> str:
    """Join the lines that only the margin broke. In Chinese it breaks them in the middle of words."""
    lines = [line for line in map(str.strip, _plain(page).splitlines()) if line]
    widths = [len(line) + len(_CHINESE.findall(line)) for line in lines]
    full = 0.7 * sorted(widths)[len(widths) * 3 // 4] if lines else 0
    parts = []
    for line, width in zip(lines, widths, strict=True):
        is_last = width < full or line[-1] in ".!?。！？"
        parts += [line, "\n" if is_last else "" if _CHINESE.match(line[-1]) else " "]
    return "".join(parts).strip()
