"""A program that reads a PDF from standard input, and writes its pages, links and metadata as JSON.

PDFium is not thread-safe, and a hostile file can make it loop, crash or fill the memory. So each file gets a process.
"""

import ctypes
import json
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import Any

from focused.pages.limits import MAX_CHARACTERS, MAX_LINKS

MAX_MEMORY = 2**30


def main(seconds: int) -> None:
    import pypdfium2

    _limit_process(seconds)
    try:
        found = _read(pypdfium2.PdfDocument(sys.stdin.buffer.read()), seconds)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        found = {"problem": "encrypted PDF" if is_locked else "damaged PDF"}
    json.dump(found, sys.stdout)


def _limit_process(seconds: int) -> None:
    """These hold even if the crawl that started the process is killed."""
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_AS, MAX_MEMORY)):
            with suppress(ValueError, OSError):  # it is lower already, or the system has no such limit
                resource.setrlimit(kind, (most, most + 1))


def _read(document: Any, seconds: int) -> dict[str, Any]:
    from pypdfium2 import PdfiumError

    pages: list[str] = []
    links: list[tuple[str, str]] = []
    room = MAX_CHARACTERS
    for number in range(len(document)):
        # One broken page leaves the others readable.
        with suppress(PdfiumError), closing(document[number]) as page, closing(page.get_textpage()) as text:
            whole = text.get_text_range()
            pages.append(whole[:room])
            room -= len(whole)
            links += islice(_links(document, page, text), MAX_LINKS + 1 - len(links))
        if room < 0 or time.process_time() > seconds / 2:  # stop in time to hand over what there is
            break
    if not pages:
        return {"problem": "damaged PDF"}
    about = dict.fromkeys(("Title", "Author", "CreationDate"), "")
    for name in about:
        with suppress(UnicodeError):
            about[name] = document.get_metadata_value(name)[:500].strip()
    is_cut = room < 0 or len(pages) < len(document) or len(links) > MAX_LINKS
    return {"pages": pages, "links": links, "truncated": is_cut, **about}


def _links(document: Any, page: Any, text: Any) -> Iterator[tuple[str, str]]:
    """Each link's target, and the words under it."""
    from pypdfium2 import raw

    place, link, box, target = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF(), ctypes.create_string_buffer(2048)
    while raw.FPDFLink_Enumerate(page, place, link):
        action = raw.FPDFLink_GetAction(link)
        if action and 1 < raw.FPDFAction_GetURIPath(document, action, target, len(target)) <= len(target):
            raw.FPDFLink_GetAnnotRect(link, box)
            bottom, top = sorted((box.bottom, box.top))
            yield target.value.decode(errors="replace"), text.get_text_bounded(box.left, bottom, box.right, top)[:200]


if __name__ == "__main__":
    main(int(sys.argv[1]))
