"""A PDF's text, links and metadata."""

import json
import re
import signal
import subprocess
import sys
from datetime import date
from threading import BoundedSemaphore
from typing import NamedTuple
from unicodedata import normalize

from focused.language.folding import HAN
from focused.pages.limits import Unreadable
from focused.pages.workers import child_environment

MAX_SECONDS = 10  # of CPU; on a busy machine, three times as long by the clock
_TURNS = BoundedSemaphore(2)  # each process may take a core and 1 GiB
_LEAST_LETTERS_A_PAGE = 5  # a scan may have its page numbers as text
# What the program that made the file put there, when the writer gave no title.
_NO_TITLE = re.compile(
    r"^(?:microsoft \w+ - |untitled|[无無][标標][题題]|未命名|powerpoint "
    r"|(?:slide|幻灯片) \d|document\d*$|\W*$)|\.[a-z]{3,4}$",
    re.IGNORECASE,
)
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
    """Raises Unreadable. Any thread may call it."""
    with _TURNS:
        found = json.loads(_run(body))
    if "problem" in found:
        raise Unreadable(found["problem"])
    text = "\n\n".join(filter(None, map(_paragraphs, found["pages"])))
    if sum(map(str.isalpha, text)) < _LEAST_LETTERS_A_PAGE * len(found["pages"]):
        raise Unreadable("PDF without text, such as a scan")
    title = found["Title"]
    if _NO_TITLE.search(title):
        lines = (line for page in found["pages"] for line in _plain(page).splitlines())
        title = next((line for line in lines if sum(map(str.isalpha, line)) > 1), "")
    return Pdf(title, text, found["links"], found["Author"], _day(found["CreationDate"]), found["truncated"])


def _day(stamp: str) -> str | None:
    try:
        return date.fromisoformat(stamp.removeprefix("D:")[:8]).isoformat()
    except ValueError:
        return None


def _run(body: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", "focused.pages.pdf_process", str(MAX_SECONDS)]
    environment = child_environment()
    try:
        # In a session of its own, or Ctrl-C would end it and the file would pass for damaged.
        done = subprocess.run(
            command, input=body, capture_output=True, timeout=3 * MAX_SECONDS, env=environment, start_new_session=True
        )
    except subprocess.TimeoutExpired:
        raise Unreadable("PDF too slow to read") from None
    if done.returncode:
        is_slow = -done.returncode == getattr(signal, "SIGXCPU", None)
        raise Unreadable("PDF too slow to read" if is_slow else "damaged PDF")
    return done.stdout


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
