"""What an FTP server has at a URL, as the answer that a web server would give."""

import ftplib
import mimetypes
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime
from threading import Lock
from urllib.parse import quote, unquote_to_bytes, urlsplit

from focused.pages.directories import directory_page, read_names
from focused.records.urls import origin_of
from focused.scrapy_ext.bodies import Body
from focused.scrapy_ext.failures import BadUrl, BrokenBody
from focused.scrapy_ext.handlers.ftp.connection import Connection

# A line break would begin another command, 0xFF a Telnet one, and a hidden ".." would get around robots.txt.
_UNSAFE = re.compile(rb"[\x00-\x1f\x7f\xff]|(?:^|[/\\])\.\.?(?:[/\\]|$)")
_DENIED = re.compile(r"permission|denied|privilege|not allowed", re.IGNORECASE)
_TYPES = mimetypes.MimeTypes()  # Python's own table, the same on every machine
_DIRECTORIES_REMEMBERED = 50_000
_ONE_LISTING = Lock()  # in memory at a time


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Question:
    url: str
    path: bytes  # from the directory in which the login begins
    body: Body  # takes the content of an answer with status 200
    etag: str

    def redirect(self, path: bytes) -> Answer:
        return Answer(301, {"Location": origin_of(self.url) + quote(path)})


def path_of(url: str) -> bytes:
    written = re.sub(r";type=[aid]$", "", urlsplit(url).path, flags=re.IGNORECASE)
    path = unquote_to_bytes(written) or b"/"
    if _UNSAFE.search(path) or "%2f" in written.lower():
        raise BadUrl
    return path


class Directories:
    """Finds a symbolic link that leads back up: the directory lists exactly what one above it did."""

    def __init__(self) -> None:
        self._digests: dict[tuple[str, bytes], int] = {}
        self._lock = Lock()

    def same_above(self, origin: str, path: bytes, digest: int) -> bytes | None:
        with self._lock:
            for slash in re.finditer(b"/", path[:-1]):
                if self._digests.get((origin, path[: slash.end()])) == digest:
                    return path[: slash.end()]
            self._digests[origin, path] = digest
            if len(self._digests) > _DIRECTORIES_REMEMBERED:
                del self._digests[next(iter(self._digests))]
        return None


def answer(connection: Connection, question: Question, directories: Directories) -> Answer:
    path = question.path
    if b"//" in path:
        return question.redirect(re.sub(b"/+", b"/", path))
    try:
        return _directory(connection, question, directories) if path.endswith(b"/") else _file(connection, question)
    except ftplib.error_perm as error:
        refusal = str(error)
    if not path.endswith(b"/") and _is_directory(connection, path):
        return question.redirect(path + b"/")
    # A name that was typed or linked in Chinese comes as UTF-8, and older servers know it only in GBK.
    with suppress(UnicodeError):
        legacy = path.decode().encode("gbk")
        is_other = legacy != path and not _UNSAFE.search(legacy)
        if is_other and (_is_directory(connection, legacy) or connection.ask("SIZE", connection.home + legacy)):
            return question.redirect(legacy)
    # Only "not found" may mark a stored page as gone.
    return Answer(404 if refusal.startswith("550") and not _DENIED.search(refusal) else 403)


def _is_directory(connection: Connection, path: bytes) -> bool:
    try:
        connection.enter(path)
    except ftplib.error_perm:
        return False
    return True


def _directory(connection: Connection, question: Question, directories: Directories) -> Answer:
    path = question.path
    connection.enter(path)
    # Many servers tell where a symbolic link has led.
    real = (connection.directory() or b"").rstrip(b"/") + b"/"
    if real.startswith(connection.home + b"/") and real != b"/" and not _UNSAFE.search(real):
        real = real.removeprefix(connection.home)
        if real.lower() != path.lower():
            if _is_directory(connection, real):
                return question.redirect(real)
            connection.enter(path)
    is_mlsd, body = connection.read_directory(question.body), question.body
    with _ONE_LISTING:
        names = read_names(body.read(), is_mlsd)
        body.clear()
        if names and (above := directories.same_above(origin_of(question.url), path, hash(tuple(names)))):
            return question.redirect(above)
        body.write(directory_page(question.url, path, names))
    return Answer(200, {"Content-Type": "text/html; charset=utf-8"})


def _file(connection: Connection, question: Question) -> Answer:
    size, modified = (connection.ask(command, connection.home + question.path) or "" for command in ("SIZE", "MDTM"))
    size, headers = size if re.fullmatch("[0-9]{1,20}", size) else "", {}
    with suppress(ValueError):
        moment = datetime.strptime(modified[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        headers = {"Last-Modified": format_datetime(moment, usegmt=True), "ETag": f'"{moment:%Y%m%d%H%M%S}-{size}"'}
    if headers.get("ETag") == question.etag:
        return Answer(304, headers)
    question.body.expect(int(size or 0))
    connection.read_file(question.path, question.body)
    if question.body.size < int(size or 0) and not question.body.has_enough:
        raise BrokenBody
    return Answer(200, headers | {"Content-Type": _media_type(question.path)})


def _media_type(path: bytes) -> str:
    """By the name. What has no known one, such as README, is told by its content later."""
    kind, packing = _TYPES.guess_type(quote(path))
    return kind if kind and not packing else "application/octet-stream"
