"""An Office file's blocks and properties. Call it in a worker: a hostile file can fill the memory."""

import re
import zlib
from typing import NamedTuple
from zipfile import BadZipFile

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError

from focused.pages.formats import OLE_START
from focused.pages.limits import Unreadable
from focused.pages.office.package import Package, target_of
from focused.pages.office.sheets import read_sheets
from focused.pages.office.slides import read_slides
from focused.pages.office.word import read_word
from focused.pages.office.writer import Full, Writer
from focused.pages.properties import iso_day, real_title
from focused.records.document import Block
from focused.records.reasons import DAMAGED_OFFICE, ENCRYPTED_OFFICE, NO_OFFICE_TEXT, NOT_A_PAGE

_READERS = {"word": read_word, "xl": read_sheets, "ppt": read_slides}  # by the folder of the main part
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, XMLSyntaxError, CalamineError)
# Office takes the author from the computer's account.
_NO_AUTHOR = re.compile(
    r"admin(?:istrator)?|author|owner|user|pc|unknown|(?:windows|microsoft office) ?(?:user|用户)|微软用户|作者"
    r"|python-docx|openpyxl|apache poi",
    re.IGNORECASE,
)


class OfficeFile(NamedTuple):
    title: str
    blocks: list[Block]
    author: str
    created: str | None
    truncated: bool


def read_office(body: bytes, url: str) -> OfficeFile:
    """Raises Unreadable."""
    if body.startswith(OLE_START):
        raise Unreadable(ENCRYPTED_OFFICE if "EncryptedPackage".encode("utf-16-le") in body else NOT_A_PAGE)
    writer, is_full = Writer(url), False
    try:
        package = Package(body)
        relations = package.relations("")
        main = target_of(relations, "officeDocument")
        if not (read := _READERS.get(main.partition("/")[0].lower())) or not main.lower().endswith(".xml"):
            raise Unreadable(NOT_A_PAGE)
        properties = package.part(target_of(relations, "core-properties"))
        read(package, main, writer)
    except Full:
        is_full = True
    except _DAMAGE:
        raise Unreadable(DAMAGED_OFFICE) from None
    if not writer.blocks:
        raise Unreadable(NO_OFFICE_TEXT)
    title, author, created = (
        properties.findtext(f"{{*}}{name}", "").strip() for name in ("title", "creator", "created")
    )
    title = writer.title or real_title(title)
    author = "" if _NO_AUTHOR.fullmatch(author) else author
    return OfficeFile(title, writer.blocks, author, iso_day(created[:10]), is_full or package.is_cut)
