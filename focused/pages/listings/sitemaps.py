"""The entries of a sitemap or a sitemap index."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from lxml import etree

from focused.records.page import Listed
from focused.records.urls import resolve

LONGEST_TITLE = 200
_CHUNK = 64 * 1024
_CHANGE_INTERVALS = {"always": 3600.0, "hourly": 3600.0, "daily": 24 * 3600.0, "weekly": 7 * 24 * 3600.0}
_FIELDS = {"loc", "lastmod", "changefreq", "title", "publication_date"}
_BARE_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)")


def sitemap_entries(xml: bytes, base: str) -> Iterator[Listed]:
    """No tree is built: one of 50 MiB can take gigabytes."""
    reader = _Reader()
    parser = etree.XMLParser(target=reader, recover=True, resolve_entities=False, no_network=True)
    for start in range(0, len(xml), _CHUNK):
        parser.feed(xml[start : start + _CHUNK])
        for kind, fields in reader.take():
            if fields.get("loc") and (url := resolve(fields["loc"], base)):
                date = fields.get("lastmod") or fields.get("publication_date") or ""
                yield Listed(
                    url,
                    " ".join(fields.get("title", "").split())[:LONGEST_TITLE],
                    _time(date),
                    _CHANGE_INTERVALS.get(fields.get("changefreq", "").lower()),
                    is_listing=kind == "sitemap",
                    is_bare_date=is_bare_date(date),
                )


def is_bare_date(text: str) -> bool:
    return bool(_BARE_DATE.fullmatch(text.strip()))


class _Reader:
    """A target for lxml's parser. Sites get namespaces wrong, so it goes by local names."""

    def __init__(self) -> None:
        self._open: list[str] = []
        self._text: list[str] = []
        self._fields: dict[str, str] = {}
        self._entries: list[tuple[str, dict[str, str]]] = []

    def take(self) -> list[tuple[str, dict[str, str]]]:
        entries, self._entries = self._entries, []
        return entries

    def start(self, tag: str, _attributes: object) -> None:
        self._open.append(tag.rpartition("}")[2].rpartition(":")[2])
        self._text.clear()

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, _tag: str) -> None:
        name, text = self._open.pop(), "".join(self._text).strip()
        self._text.clear()
        if name in ("url", "sitemap"):
            self._entries.append((name, {"loc": text} | self._fields))
            self._fields = {}
        # An image's or a video's address and title are not the page's.
        elif name in _FIELDS and self._open[-1:] in (["url"], ["sitemap"], ["news"]):
            self._fields.setdefault(name, text)


def _time(text: str) -> float | None:
    if date := _BARE_DATE.fullmatch(text):
        text = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}"
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
