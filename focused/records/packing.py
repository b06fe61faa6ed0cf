"""A page and its download as the store keeps them. Any process may pack them."""

import sys
import threading
from hashlib import sha256

from pydantic_core import from_json, to_json

from focused.records.page import Download, Packed, Page

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

_THREAD = threading.local()


def pack(page: Page, download: Download) -> Packed:
    return Packed(pack_page(page), pack_body(download.body), body_digest(download))


def pack_page(page: Page) -> bytes:
    return _compress(to_json(page.plain()))


def unpack_page(packed: bytes) -> Page:
    values = from_json(zstd.decompress(packed))
    for block in (*values["blocks"], *values["added"], *values["continued"]):
        block[2] = tuple(map(tuple, block[2]))  # its spans
    values |= {name: list(map(tuple, values[name])) for name in ("overruled", "masked")}
    return Page.from_plain(values)


def pack_body(body: bytes) -> bytes:
    return _compress(body)


def unpack_body(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def body_digest(download: Download) -> int:
    return int.from_bytes(sha256(download.body).digest()[:8], "big", signed=True)


def _compress(data: bytes) -> bytes:
    """Making a compressor costs as much as using it, and one must not be shared between threads."""
    if not hasattr(_THREAD, "compressor"):
        _THREAD.compressor = zstd.ZstdCompressor(level=1)
    return bytes(_THREAD.compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME))
