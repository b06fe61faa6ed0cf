"""Sitemaps and feeds: telling one from a page, and making its XML fit to parse."""

import re
import zlib
from dataclasses import replace
from html.entities import html5
from itertools import islice

from focused.pages.formats import decode
from focused.pages.limits import Unreadable
from focused.pages.listings.sitemaps import sitemap_entries
from focused.records.page import Download, Listed, Listing
from focused.records.reasons import CUT_SHORT, NOT_A_PAGE, TOO_LARGE, TOO_LONG
from focused.records.urls import resolve

# The sitemap protocol's own limits.
MAX_URLS, MAX_BYTES = 50_000, 50 * 2**20
_GZIP = b"\x1f\x8b"
_SITEMAPS, _FEEDS = ("urlset", "sitemapindex"), ("rss", "feed", "RDF")
_START = 64 * 1024  # the root is within this many bytes
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?(\w+)", re.DOTALL)
_WARNINGS = ("b", "br", "font")  # the tags of what PHP prints ahead of a document
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(?!#x?[0-9a-fA-F]+;)(\w+;)?", re.DOTALL)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def may_be_listing(download: Download, is_expected: bool) -> bool:
    """Quick enough to ask of every page. The content decides, since servers give these every media type."""
    if download.body.startswith(_GZIP):
        return True
    root = _root(decode(replace(download, body=download.body[:_START]))[1])
    return root[1] in (*_SITEMAPS, *_FEEDS) if root else is_expected


def read_listing(download: Download, is_expected: bool) -> Listing | None:
    """None if it is no listing. A plain list of URLs is one only where a listing `is_expected`."""
    is_whole = True
    if download.body.startswith(_GZIP):
        body, is_whole = _gunzip(download.body)
        download = replace(download, body=body)
    text = decode(download)[1]
    if not (root := _root(text[:_START])):
        return _plain_list(text, is_whole) if is_expected else None
    if root[1] not in (*_SITEMAPS, *_FEEDS):
        return None
    is_whole = f"{root[1]}>" in text[max(root.end(), len(text) - _START) :] or text.rstrip().endswith("/>")
    # Without the prolog it declares no entity, so none reads a file or multiplies.
    xml = _mended(text[root.start() : text.rfind(">") + 1])
    del text
    if is_feed := root[1] in _FEEDS:
        from focused.pages.listings.feeds import feed_entries

        entries = feed_entries(xml, download.url)
    else:
        entries = sitemap_entries(xml, download.url)
    urls = list(islice(entries, MAX_URLS))
    return _listing(urls, sum(1 for _ in entries), is_whole, is_feed)


def _root(start: str) -> re.Match[str] | None:
    return next((tag for tag in _TAG.finditer(start) if tag[1] and tag[1] not in _WARNINGS), None)


def _mended(xml: str) -> bytes:
    """Sites write `&` and HTML's entities as they would in a page. Parsers that recover drop those, and more."""

    def as_numbers(found: re.Match[str]) -> str:
        if found[0][0] == "<":
            return found[0]
        name = found[1] or ""
        return "".join(f"&#{ord(each)};" for each in html5[name]) if name in html5 else f"&#38;{name}"

    return _AMPERSAND.sub(as_numbers, _CONTROL.sub(" ", xml)).encode()


def _plain_list(text: str, is_whole: bool) -> Listing | None:
    urls: list[Listed] = []
    words = left_out = 0
    for word in re.finditer(r"\S+", text if is_whole else text.rpartition("\n")[0]):
        if len(urls) == MAX_URLS:
            left_out += word[0].startswith("http")
            continue
        words += 1
        if word[0].startswith("http") and (url := resolve(word[0])):
            urls.append(Listed(url))
    # With fewer, it is a document that cites some addresses.
    return _listing(urls, left_out, is_whole) if 5 * len(urls) > words else None


def _listing(urls: list[Listed], too_many: int, is_whole: bool, is_feed: bool = False) -> Listing:
    left_out = {TOO_LONG: too_many, CUT_SHORT: int(not is_whole)}
    return Listing(urls, is_feed, {why: count for why, count in left_out.items() if count})


def _gunzip(body: bytes) -> tuple[bytes, bool]:
    """Also whether it is whole. A file that was written in several goes has a member for each."""
    unpacked = bytearray()
    while True:
        member = zlib.decompressobj(wbits=31)
        try:
            unpacked += member.decompress(body, MAX_BYTES + 1 - len(unpacked))
        except zlib.error:
            raise Unreadable(NOT_A_PAGE) from None
        if len(unpacked) > MAX_BYTES:
            raise Unreadable(TOO_LARGE)
        if not (body := member.unused_data).startswith(_GZIP):
            return bytes(unpacked), member.eof
