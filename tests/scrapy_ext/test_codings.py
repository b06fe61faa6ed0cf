import gzip
import random
import zlib

import brotli
import pytest
import zstandard
from scrapy.exceptions import DownloadCancelledError

from focused.scrapy_ext.bodies import Body
from focused.scrapy_ext.handlers.codings import BrokenBody, decode, known_codings

TEXT = random.Random(0).randbytes(100_000).hex().encode() + b" " * 300_000
PACKED = [
    ("gzip", gzip.compress(TEXT)),
    ("X-Gzip", gzip.compress(TEXT[:99]) + gzip.compress(TEXT[99:])),
    ("deflate", zlib.compress(TEXT)),
    ("deflate", zlib.compress(TEXT, wbits=-15)),
    ("br", brotli.compress(TEXT, quality=1)),
    ("zstd", zstandard.compress(TEXT[:99]) + zstandard.compress(TEXT[99:])),
    ("gzip, utf-8, br", brotli.compress(gzip.compress(TEXT), quality=1)),
]


def decoded(header, data, **limits):
    with Body(None, **limits) as packed, Body(None, **limits) as body:
        packed.write(data)
        decode(packed, known_codings(header), body)
        return body.read()


@pytest.mark.parametrize(("header", "data"), PACKED, ids=[header for header, _ in PACKED])
def test_a_body_is_whole_or_refused(header, data):
    assert decoded(header, data) == TEXT
    for end in (1, 12, len(data) // 2, len(data) - 5, len(data) - 1):
        with pytest.raises(BrokenBody):
            decoded(header, data[:end])
    with pytest.raises(DownloadCancelledError):
        decoded(header, data, limit=len(TEXT) - 1)
    start = decoded(header, data, enough=150_000)
    assert len(start) > 150_000 and TEXT.startswith(start)


def test_litter_after_the_end_is_ignored():
    assert decoded("gzip", gzip.compress(TEXT) + b"\n<!-- 0.02 s -->") == TEXT
