"""Pages, their versions and their links."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

import numpy as np
import zstandard
from sqlalchemy import Row, Select, bindparam, func, insert, select, update

from focused.records.entry import Entry
from focused.records.page import Analysis, Download, Link, Page
from focused.records.terms import Ints, Terms
from focused.store.schema import features, pages, versions
from focused.store.sql import KEYS, Queries, upsert

_BATCH = 200
_SECRET_HEADERS = {"set-cookie", "set-cookie2"}
_WITH_VERSION = select(pages, versions.c.status, versions.c.headers, versions.c.page, versions.c.body).join_from(
    pages, versions, pages.c.sequence == versions.c.sequence
)
_WITH_FEATURES = pages.join(features, pages.c.number == features.c.number)
_DIGESTS = select(pages.c.key, pages.c.digest).where(pages.c.key.in_(KEYS))
_ADD_VERSION = insert(versions).returning(versions.c.sequence)
_ADD_PAGE = insert(pages).returning(pages.c.number)
_UPDATE_PAGE = update(pages).where(pages.c.key == bindparam("page_key")).returning(pages.c.number)
_MARK_CHECKED = update(pages).where(pages.c.key.in_(KEYS)).values(checked_at=bindparam("now"))


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


@dataclass(frozen=True, slots=True)
class StoredPage:
    """The latest version of a page. Its content is unpacked when asked for."""

    number: int
    key: int
    url: str
    host: str
    title: str
    sequence: int
    digest: int
    fetched_at: float
    checked_at: float
    follow_links: bool
    gone: bool
    copy_of: int | None
    status: int
    _headers: str
    _page: bytes
    _body: bytes | None

    def page(self) -> Page:
        values = json.loads(zstandard.decompress(self._page))
        return Page(**values | {"links": [Link(*link) for link in values["links"]]})

    def download(self) -> Download | None:
        """The raw response, if the store still has it."""
        if self._body is None:
            return None
        return Download(self.url, self.status, json.loads(self._headers), zstandard.decompress(self._body))


@dataclass(frozen=True, slots=True)
class NewVersion:
    entry: Entry
    change: Change
    download: Download
    analysis: Analysis
    digest: int
    follow_links: bool


class PageQueries(Queries):
    def count(self) -> int:
        return self.connection.execute(select(func.count()).select_from(pages)).scalar_one()

    def count_by_host(self) -> dict[str, int]:
        query = select(pages.c.host, func.count()).group_by(pages.c.host)
        return {row[0]: row[1] for row in self.connection.execute(query)}

    def digests(self, keys: Iterable[int]) -> dict[int, int]:
        return {row[0]: row[1] for row in self._with_keys(_DIGESTS, keys)}

    def numbers(self, keys: Iterable[int]) -> dict[int, int]:
        query = select(pages.c.key, pages.c.number).where(pages.c.key.in_(KEYS))
        return {row[0]: row[1] for row in self._with_keys(query, keys)}

    def add_version(self, version: NewVersion, now: float) -> None:
        key, page, download = version.entry.key, version.analysis.page, version.download
        headers = {name: value for name, value in download.headers.items() if name not in _SECRET_HEADERS}
        content = {field.name: getattr(page, field.name) for field in fields(page)}
        row = {"key": key, "change": version.change, "fetched_at": now, "status": download.status}
        row |= {"headers": json.dumps(headers), "body": zstandard.compress(download.body, 1)}
        row["page"] = zstandard.compress(json.dumps(content, ensure_ascii=False).encode(), 1)
        latest = {"sequence": self.connection.scalar(_ADD_VERSION, row), "digest": version.digest}
        latest |= {"url": page.url, "title": page.title, "follow_links": version.follow_links}
        latest |= {"fetched_at": now, "checked_at": now, "gone": False}
        if version.change is Change.NEW:
            number = self.connection.scalar(_ADD_PAGE, latest | {"key": key, "host": version.entry.host})
        else:
            number = self.connection.scalar(_UPDATE_PAGE, latest | {"page_key": key})
        self.save_features([(number, version.analysis)])

    def save_features(self, numbered: Iterable[tuple[int, Analysis]]) -> None:
        rows = [
            (number, np.array([link.key for link in each.page.links], "<i8").tobytes(), each.terms.to_bytes())
            for number, each in numbered
        ]
        upsert(self.connection, features, rows)

    def mark_checked(self, keys: Iterable[int], now: float) -> None:
        self._update_keys(_MARK_CHECKED, keys, now=now)

    def get(self, key: int) -> StoredPage | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[int]) -> dict[int, StoredPage]:
        rows = self._with_keys(_WITH_VERSION.where(pages.c.key.in_(KEYS)), keys)
        return {row.key: StoredPage(*row) for row in rows}

    def batches(self) -> Iterator[list[StoredPage]]:
        """Every page, in the order of first fetching."""
        for rows in self._in_order(_WITH_VERSION):
            yield [StoredPage(*row) for row in rows]

    def term_batches(self) -> Iterator[dict[int, Terms]]:
        for rows in self._in_order(select(pages.c.number, pages.c.key, features.c.terms).select_from(_WITH_FEATURES)):
            yield {row[1]: Terms.from_bytes(row[2]) for row in rows}

    def terms(self, keys: Iterable[int]) -> dict[int, Terms]:
        query = select(pages.c.key, features.c.terms).select_from(_WITH_FEATURES).where(pages.c.key.in_(KEYS))
        return {row[0]: Terms.from_bytes(row[1]) for row in self._with_keys(query, keys)}

    def sample(self, size: int) -> list[int]:
        """The keys of a uniform sample: keys are hashes, so the lowest are as good as any."""
        return list(self.connection.scalars(select(pages.c.key).order_by(pages.c.key).limit(size)))

    def latest(self, size: int) -> list[int]:
        """The keys of the pages fetched last, oldest first."""
        return list(self.connection.scalars(select(pages.c.key).order_by(pages.c.number.desc()).limit(size)))[::-1]

    def graph(self) -> Iterator[tuple[int, Ints]]:
        """Each page's key, with the keys that it links to."""
        query = select(pages.c.number, pages.c.key, features.c.targets).select_from(_WITH_FEATURES)
        for rows in self._in_order(query):
            yield from ((row[1], np.frombuffer(row[2], "<i8")) for row in rows)

    def _in_order(self, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
        query, last = query.order_by(pages.c.number).limit(_BATCH), 0
        while rows := self.connection.execute(query.where(pages.c.number > last)).all():
            yield rows
            last = rows[-1][0]
