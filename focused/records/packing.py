"""A page and its download as the store keeps them. Any process may pack them."""

import json
import sys
import threading
from hashlib import sha256

from pydantic_core import to_json

from focused.records.page import Download, Link, Packed, Page

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

_THREAD = threading.local()


def pack(page: Page, download: Download) -> Packed:
    return Packed(_compress(to_json(page)), pack_body(download.body), body_digest(download))


def unpack_page(packed: bytes) -> Page:
    values = json.loads(zstd.decompress(packed))
    notes = {name: values.pop(name) for name in values.keys() - Page.__dataclass_fields__}  # as format 1 kept them
    return Page(**{"notes": notes} | values | {"links": [Link(*link) for link in values["links"]]})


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
