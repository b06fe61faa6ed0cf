"""Content codings, undone a chunk at a time. Scrapy's middleware takes the start of a body for the whole."""

import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import brotli
from scrapy.exceptions import DownloadCancelledError

from focused.records.packing import zstd
from focused.scrapy_ext.bodies import CHUNK, Body
from focused.scrapy_ext.failures import BrokenBody

Chunks = Iterator[bytes]
_MOST_LAYERS, _MOST_FRAMES = 4, 10_000
_ZSTD_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 25}  # 32 MiB; RFC 9659 allows 8


def _frames(begin: Callable[[], Any], magic: bytes | None, chunks: Chunks) -> Chunks:
    """Another frame may follow the first. Anything else after it is litter, such as a debugging line."""
    frame, data, count = begin(), b"", 1
    while count <= _MOST_FRAMES:
        piece = frame.decompress(data, CHUNK)
        data = getattr(frame, "unconsumed_tail", b"")  # zstd keeps its own
        yield piece
        if frame.eof:
            data = frame.unused_data + (next(chunks, b"") if len(frame.unused_data) < 4 else b"")
            if not (magic and data.startswith(magic)):
                return
            frame, count = begin(), count + 1
        elif not piece and not data and not (data := next(chunks, b"")):
            break
    raise BrokenBody


def _inflate(chunks: Chunks) -> Chunks:
    """Some servers leave out zlib's header."""
    first = next(chunks, b"")
    has_header = len(first) > 1 and first[0] & 15 == 8 and int.from_bytes(first[:2]) % 31 == 0
    yield from _frames(partial(zlib.decompressobj, 15 if has_header else -15), None, chain([first], chunks))


def _unbrotli(chunks: Chunks) -> Chunks:
    stream = brotli.Decompressor()
    for data in chunks:
        yield stream.process(data, output_buffer_limit=CHUNK)
        while not stream.is_finished() and (piece := stream.process(b"", output_buffer_limit=CHUNK)):
            yield piece
        if stream.is_finished():
            return
    raise BrokenBody


_gunzip = partial(_frames, partial(zlib.decompressobj, 31), b"\x1f\x8b")
_DECODERS: dict[str, Callable[[Chunks], Chunks]] = {
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": partial(_frames, partial(zstd.ZstdDecompressor, options=_ZSTD_WINDOW), b"\x28\xb5\x2f\xfd"),
}


def known_codings(header: str) -> list[str]:
    """The others are mistakes, such as "utf-8" and "none", since we ask for no other."""
    return [name for part in header.lower().split(",") if (name := part.strip()) in _DECODERS]


def decode(packed: Body, codings: list[str], body: Body) -> None:
    """Raises BrokenBody unless the stream comes to its proper end, or we were the ones to hang up."""
    if len(codings) > _MOST_LAYERS:
        raise BrokenBody
    chunks = packed.chunks()
    for name in reversed(codings):
        chunks = _bounded(_DECODERS[name](chunks), body)
    try:
        for chunk in chunks:
            body.write(chunk)
            if body.has_enough:
                return
    except (BrokenBody, zlib.error, zstd.ZstdError, brotli.error) as error:
        if not packed.has_enough:
            raise BrokenBody from error


def _bounded(chunks: Chunks, body: Body) -> Chunks:
    """An inner layer may be a bomb that unpacks to nothing."""
    size = 0
    for chunk in filter(None, chunks):
        size += len(chunk)
        if 0 < body.limit < size:
            raise DownloadCancelledError(f"larger than {body.limit} bytes")
        yield chunk
