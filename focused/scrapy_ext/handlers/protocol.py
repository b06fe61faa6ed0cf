"""Where aiohttp's HTTP/1.1 differs from a browser's. It has no public hooks here, so tests hold each change."""

import re
from typing import Any

from aiohttp import ClientPayloadError, http_writer
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError
from multidict import CIMultiDict

LONGEST_HEAD = 256 * 1024
_HEAD_END = re.compile(rb"\n\r?\n")
_INTERIM = re.compile(rb"\s*HTTP/\S+ 1\d\d")
_LENGTH = re.compile(rb"\ncontent-length:([^\n]*)", re.IGNORECASE)
_CHUNKED = re.compile(rb"\ntransfer-encoding:[^\n]*chunked", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class LenientProtocol(ResponseHandler):
    """Gathers a response's head, and mends it before the parser sees it."""

    _head: bytearray | None = None

    def set_response_params(self, **options: Any) -> None:
        self._head = bytearray()
        super().set_response_params(**options)

    def data_received(self, data: bytes) -> None:
        while data and (head := self._head) is not None:
            searched = max(len(head) - 2, 0)
            head += data
            end = _HEAD_END.search(head, searched)
            if (end.end() if end else len(head)) > LONGEST_HEAD:
                self.set_exception(HttpProcessingError(message="the headers are too long"))
                self.abort()
                return
            if end is None:
                return
            self._head, data = bytearray() if _INTERIM.match(head) else None, bytes(head[end.end() :])
            super().data_received(_with_one_length(bytes(head[: end.end()])))
            if not data:
                return
        super().data_received(data)

    def connection_lost(self, exc: BaseException | None) -> None:
        """A body without a length ends when the connection is closed, but not when it is broken."""
        if isinstance(exc, ConnectionResetError) and self._payload is not None and not self._payload.is_eof():
            self._payload.set_exception(ClientPayloadError("the connection was reset"))
        super().connection_lost(exc)


def _with_one_length(head: bytes) -> bytes:
    """RFC 9112, 6.3: equal lengths are one, and chunks overrule a length. Unequal ones stay, and are refused."""
    lengths: list[bytes] = [each.strip() for line in _LENGTH.findall(head) for each in line.split(b",")]
    if lengths and _CHUNKED.search(head):
        return _LENGTH.sub(b"", head)
    if len(lengths) > 1 and len(set(lengths)) == 1 and (first := _LENGTH.search(head)):
        return head[: first.start(1)] + b" " + lengths[0] + b"\r" + _LENGTH.sub(b"", head[first.end() :])
    return head


def _serialize_headers(status_line: str, headers: "CIMultiDict[str]") -> bytes:
    """aiohttp writes only UTF-8, but an ETag must go back as the bytes that it came in."""
    lines = [status_line, *map(": ".join, headers.items())]
    if _CONTROL.search("".join(lines)):
        raise ValueError("a control character in a header")
    return "\r\n".join([*lines, "", ""]).encode("utf-8", "surrogateescape")


http_writer._serialize_headers = _serialize_headers
