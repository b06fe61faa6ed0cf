"""What kind of file a download is, and its text."""

import re
from enum import Enum, auto

from w3lib.encoding import html_to_unicode

from focused.records.page import Download

START = 1024  # this many bytes tell a format
OLE_START = b"\xd0\xcf\x11\xe0"  # the container of old Office files, and of encrypted new ones
_ZIP_START = b"PK\x03\x04"
_OFFICE_PART = re.compile(rb"\[Content_Types\]\.xml|_rels/|docProps/|(?:word|xl|ppt)/")
_OFFICE_NAME = re.compile(r"\.(?:docx|xlsx|pptx)\b", re.I)
# What servers say when they do not know.
UNKNOWN_TYPES = frozenset(
    ["binary/octet-stream", "application/octet-stream", "application/unknown", "application/binary"]
    + [f"application/{prefix}download" for prefix in ("", "x-", "force-", "x-ms")]
)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_TEXT_TYPES = ("text/plain", "text/markdown", "text/x-markdown", "text/x-rst")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROLS = 16
_MARKUP = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.I | re.DOTALL)
_DATA = re.compile(r"""\s*(?:\{\s*["}]|\[\s*[\[{"]|<\?xml|<svg|%!PS|\{\\rtf)""")


class Format(Enum):
    HTML = auto()
    PDF = auto()
    OFFICE = auto()
    TEXT = auto()
    OTHER = auto()


def media_type(download: Download) -> str:
    return (download.content_type or "").partition(";")[0].strip().lower()


def format_of(download: Download) -> Format:
    """The start of the body is enough. It overrules the header, which servers often get wrong for a file."""
    declared, start = media_type(download), download.body[:START]
    if start.lstrip().startswith(b"%PDF-") or (declared.endswith("pdf") and b"%PDF-" in start):
        return Format.PDF
    if start.startswith((_ZIP_START, OLE_START)):
        name = f"{download.url} {download.headers.get('content-disposition', '')}"
        is_office = "officedocument" in declared or _OFFICE_NAME.search(name) or _OFFICE_PART.match(start, 30)
        return Format.OFFICE if is_office else Format.OTHER
    is_page = not declared or declared in _HTML_TYPES
    if is_page and b"\0" not in start:
        return Format.HTML
    if not (is_page or declared in _TEXT_TYPES or declared in UNKNOWN_TYPES):
        return Format.OTHER
    text = html_to_unicode(download.content_type, start, url=download.url)[1]
    if len(_CONTROL.findall(text)) > min(_MOST_CONTROLS, len(text) // 8):
        return Format.OTHER
    if is_page or _MARKUP.match(text):
        return Format.HTML
    return Format.OTHER if _DATA.match(text) else Format.TEXT


def is_html(download: Download) -> bool:
    return format_of(download) is Format.HTML


def decode(download: Download) -> tuple[str, str]:
    """The encoding and the text."""
    return html_to_unicode(download.content_type, download.body, url=download.url)
