"""Reading the files that users save."""

import mimetypes
from pathlib import Path

from w3lib.encoding import read_bom

from focused.pages.limits import Unreadable
from focused.pages.parse import parse_safely
from focused.records.errors import FocusedError
from focused.records.page import NO_SELECTORS, Download, Page, Selectors

MAX_FILE_BYTES = 50 * 2**20
_TEXT_ENDINGS = (".md", ".markdown", ".rst", ".text")  # not every system's table of types has them


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FocusedError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise FocusedError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_text(path: Path, errors: str = "strict") -> str:
    """UTF-8, or what its byte-order mark declares. A guess would garble short files unseen."""
    encoding, mark = read_bom(data := read_bytes(path))
    advice = f'{path} is not in UTF-8: save it again with the encoding UTF-8, or in Excel as "CSV UTF-8"'
    try:
        text = data.removeprefix(mark or b"").decode(encoding or "utf-8", errors)
    except UnicodeDecodeError:
        raise FocusedError(advice) from None
    if "\0" in text and errors == "strict":
        raise FocusedError(advice)
    return text


def read_page(path: Path, selectors: Selectors = NO_SELECTORS) -> tuple[Download, Page]:
    """A saved web page, a PDF, an Office file or a text file."""
    kind = "text/plain" if path.suffix.lower() in _TEXT_ENDINGS else mimetypes.guess_type(path)[0] or "text/html"
    download = Download(path.resolve().as_uri(), 200, {"content-type": kind}, read_bytes(path))
    try:
        return download, parse_safely(download, selectors, path.stat().st_mtime)
    except Unreadable as error:
        raise FocusedError(f"cannot read {path}: {error}") from error
    except Exception as error:  # a library's fault on one page: the others are still read
        raise FocusedError(f"cannot read {path}: {type(error).__name__}: {error}") from error
