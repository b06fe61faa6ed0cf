"""Pages as a web archive."""

import re
from collections.abc import Iterable, Iterator
from http.client import responses
from io import BytesIO
from pathlib import Path
from typing import Any

from warcio import StatusAndHeaders, WARCWriter

from focused import __version__
from focused.export.rows import JudgedPage, timestamp
from focused.records.page import Download
from focused.store import Database
from focused.store.pages import StoredPage
from focused.store.responses import ResponseQueries, StoredResponse

# They describe the body as it travelled, and the store has it decoded.
_OUTDATED_HEADERS = {"content-encoding", "transfer-encoding", "content-md5", "content-digest", "repr-digest", "digest"}
_CUT = {"WARC-Truncated": "length"}


def write_warc(path: Path, pages: Iterable[JudgedPage], db: Database, compress: bool = False) -> None:
    """Each page's records come after those of the redirects that lead to it."""
    queries = ResponseQueries(db.connection)
    by_target = queries.redirects_by_target()
    with path.open("wb") as file:
        archive = _Archive(file, gzip=compress, warc_version="1.1")
        about = {"software": f"focused/{__version__}", "format": "WARC File Format 1.1"}
        archive.write_record(archive.create_warcinfo_record(None, about))
        for page in pages:
            key = page.stored.key
            sources = [source for source in _leading_to(key, by_target) if source != key][::-1]
            kept = queries.get_many([*sources, key])
            for source in sources:
                archive.add_response(kept[source])
            archive.add_page(page.stored, kept.get(key))


def _leading_to(key: int, by_target: dict[int, list[int]]) -> Iterator[int]:
    """Nearest first. Each is given once, so a loop ends."""
    targets = [key]
    while targets:
        sources = by_target.pop(targets.pop(), [])
        targets += sources
        yield from sources


class _Archive(WARCWriter):  # type: ignore[misc]
    def add_page(self, stored: StoredPage, before_rendering: StoredResponse | None) -> None:
        url, when, download, page = stored.url, stored.fetched_at, stored.download(), stored.page()
        origin = {"WARC-Refers-To": self.add_response(before_rendering)} if before_rendering else {}
        if download is None:  # it was pruned
            cut = _CUT if page.truncated else {}
            self._add(url, when, "conversion", page.text.encode(), origin | cut, "text/plain; charset=utf-8")
            return
        if origin or url.startswith("ftp:"):
            kind = "conversion" if origin else "resource"
            record = self._add(url, when, kind, download.body, origin, download.content_type)
        else:
            record = self.add_response(StoredResponse(download, when, has_body=True))
        if page.truncated:  # the body is whole, and only what was read from it is not
            self._add(url, when, "metadata", b"truncated: true\r\n", {"WARC-Refers-To": record})

    def add_response(self, response: StoredResponse) -> str:
        sent, fields = response.download, {} if response.has_body else _CUT
        return self._add(sent.url, response.fetched_at, "response", sent.body, fields, http_headers=_Headers(sent))

    def _add(
        self,
        url: str,
        when: float,
        kind: str,
        body: bytes,
        fields: dict[str, str],
        media_type: str | None = None,
        **more: Any,
    ) -> str:
        """Return the record's id."""
        fields = {"WARC-Date": timestamp(when).replace("+00:00", "Z")} | fields
        media_type = re.sub(r"[^ -~]", "", media_type or "")
        record = self.create_warc_record(url, kind, BytesIO(body), len(body), media_type, fields, **more)
        self.write_record(record)
        return str(record.rec_headers["WARC-Record-ID"])


class _Headers(StatusAndHeaders):  # type: ignore[misc]
    """In the bytes that were sent, where warcio would escape all that is not ASCII."""

    def __init__(self, download: Download) -> None:
        lines, length = [], str(len(download.body))
        for name, value in ((name.decode("latin-1"), value.decode("latin-1")) for name, value in download.header_lines):
            if name.lower() not in _OUTDATED_HEADERS and re.fullmatch(r"[!-9;-~]+", name):
                lines.append((name, length if name.lower() == "content-length" else re.sub(r"[\r\n]+", " ", value)))
        if "content-length" not in download.headers:
            lines.append(("Content-Length", length))
        super().__init__(f"{download.status} {responses.get(download.status, '')}", lines, protocol="HTTP/1.1")

    def to_ascii_bytes(self, filter_func: Any = None) -> bytes:
        return bytes(self.to_bytes(filter_func, "latin-1"))
