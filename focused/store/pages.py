"""Pages, their versions and their links."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import Integer, Row, Select, bindparam, delete, func, insert, select, update

from focused.records.entry import Entry
from focused.records.headers import HeaderLine
from focused.records.outcome import MINOR, Change
from focused.records.packing import pack, unpack_body, unpack_page
from focused.records.page import Analysis, ChangeHistory, Download, Page
from focused.records.terms import Ints, Terms
from focused.store.schema import features, pages, versions
from focused.store.sql import KEYS, Queries, upsert

_BATCH = 200
_SECRET_HEADERS = {b"set-cookie", b"set-cookie2"}
# Without the bodies: a batch of large ones would fill the memory.
_HAS_BODY = func.coalesce(func.length(versions.c.body), 0) > 0
_WITH_VERSION = select(pages, versions.c.status, versions.c.headers, versions.c.page, _HAS_BODY).join_from(
    pages, versions, pages.c.sequence == versions.c.sequence
)
_BODY = select(versions.c.body).where(versions.c.sequence == bindparam("sequence"))
_BY_KEY = _WITH_VERSION.where(pages.c.key.in_(KEYS))
_WITH_FEATURES = pages.join(features, pages.c.number == features.c.number)
_TERMS = select(pages.c.key, features.c.terms).select_from(_WITH_FEATURES).where(pages.c.key.in_(KEYS))
_LAST_NUMBER = select(func.max(pages.c.number))
_COPIES = select(pages.c.key).where(pages.c.key.in_(KEYS), pages.c.copy_of.is_not(None))
_ADD_VERSION = insert(versions).returning(versions.c.sequence)
_ADD_PAGE = insert(pages).returning(pages.c.number)
_UPDATE_PAGE = update(pages).where(pages.c.key == bindparam("page_key")).returning(pages.c.number)
_NAMESAKES = (
    select(pages.c.key)
    .where(pages.c.title_key == bindparam("title_key"), pages.c.copy_of.is_(None), ~pages.c.gone, ~pages.c.noindex)
    .where(pages.c.length.between(bindparam("shortest"), bindparam("longest")))
    .order_by(func.abs(pages.c.length - bindparam("length")))
    .limit(bindparam("limit", type_=Integer))
)
IS_LATEST = select(pages.c.key).where(pages.c.key == versions.c.key, pages.c.sequence == versions.c.sequence).exists()
_DROP_MINOR = delete(versions).where(versions.c.key == bindparam("page_key"), versions.c.change == MINOR, IS_LATEST)
IS_LISTED = ~pages.c.gone & pages.c.copy_of.is_(None) & ~pages.c.noindex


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
    noindex: bool
    _checks: float
    _changes: float
    _days: float
    _title_key: int
    _length: int
    status: int
    _headers: str
    _page: bytes
    has_body: bool
    _read_body: Callable[[int], bytes | None]  # by sequence, within the transaction that gave the page

    @property
    def is_listed(self) -> bool:
        """Whether it belongs in exports and search results."""
        return not (self.gone or self.noindex) and self.copy_of is None

    @property
    def history(self) -> ChangeHistory:
        return ChangeHistory(self._checks, self._changes, self._days)

    def with_body(self) -> "StoredPage":
        """For use after the transaction."""
        body = self._read_body(self.sequence)
        return replace(self, _read_body=lambda _: body)

    def without_body(self) -> "StoredPage":
        """For another process."""
        return replace(self, _read_body=_no_body)

    def page(self) -> Page:
        return unpack_page(self._page)

    def download(self) -> Download | None:
        """The raw response, if the store still has it."""
        if (body := self._read_body(self.sequence)) is None:
            return None
        return Download.from_lines(self.url, self.status, _header_lines(self._headers), unpack_body(body))


def _no_body(_sequence: int) -> None:
    return None


def _header_lines(stored: str) -> list[HeaderLine]:
    """A list of pairs in Latin-1. Format 1 wrote an object."""
    pairs = json.loads(stored, object_pairs_hook=list)
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in pairs]


@dataclass(frozen=True, slots=True)
class NewVersion:
    entry: Entry
    change: str  # a Change, or MINOR
    download: Download
    analysis: Analysis
    follow_links: bool
    title_key: int = 0
    copy_of: int | None = None


def _kept_headers(download: Download) -> str:
    lines = (line for line in download.header_lines if line[0].lower() not in _SECRET_HEADERS)
    return json.dumps([(name.decode("latin-1"), value.decode("latin-1")) for name, value in lines])


class PageQueries(Queries):
    def count(self) -> int:
        return self.connection.execute(select(func.count()).select_from(pages)).scalar_one()

    def last_number(self) -> int:
        """As good as the count, and it reads one row."""
        return self.connection.scalar(_LAST_NUMBER) or 0

    def count_copies_and_gone(self) -> tuple[int, int]:
        row = self.connection.execute(select(func.count(pages.c.copy_of), func.count().filter(pages.c.gone))).one()
        return row[0], row[1]

    def count_by_host(self) -> dict[str, int]:
        query = select(pages.c.host, func.count()).group_by(pages.c.host)
        return {row[0]: row[1] for row in self.connection.execute(query)}

    def checked_at(self, keys: Iterable[int]) -> dict[int, float]:
        query = select(pages.c.key, pages.c.checked_at).where(pages.c.key.in_(KEYS))
        return {row[0]: row[1] for row in self._with_keys(query, keys)}

    def copies_among(self, keys: Iterable[int]) -> set[int]:
        return {row[0] for row in self._with_keys(_COPIES, keys)}

    def unlisted_among(self, keys: Iterable[int]) -> set[int]:
        return {row[0] for row in self._with_keys(select(pages.c.key).where(pages.c.key.in_(KEYS), ~IS_LISTED), keys)}

    def has_copies(self, key: int) -> bool:
        return self.connection.scalar(select(pages.c.key).where(pages.c.copy_of == key).limit(1)) is not None

    def namesakes(self, title_key: int, length: int, limit: int) -> list[int]:
        """Originals with this title and about this much text, the closest in length first."""
        values = {"title_key": title_key, "length": length, "shortest": length * 3 // 4, "longest": length * 4 // 3}
        return list(self.connection.scalars(_NAMESAKES, values | {"limit": limit}))

    def numbers(self, keys: Iterable[int]) -> dict[int, int]:
        query = select(pages.c.key, pages.c.number).where(pages.c.key.in_(KEYS))
        return {row[0]: row[1] for row in self._with_keys(query, keys)}

    def add_version(self, version: NewVersion, now: float) -> int:
        """Return its sequence number. A minor version takes the place of a minor one before it."""
        key, page, download = version.entry.key, version.analysis.page, version.download
        row = {"key": key, "change": version.change, "fetched_at": now, "status": download.status}
        packed = version.analysis.packed or pack(page, download)
        row |= {"headers": _kept_headers(download), "body": packed.body, "page": packed.page}
        if version.change == MINOR:
            self.connection.execute(_DROP_MINOR, {"page_key": key})
        sequence: int = self.connection.execute(_ADD_VERSION, row).scalar_one()
        latest: dict[str, Any] = {"sequence": sequence, "digest": packed.digest}
        latest |= {"url": page.url, "title": page.title, "follow_links": version.follow_links}
        latest |= {"fetched_at": now, "checked_at": now, "gone": False, "noindex": page.noindex}
        latest |= {"copy_of": version.copy_of, "title_key": version.title_key, "length": len(page.text)}
        if version.change is Change.NEW:
            number = self.connection.scalar(
                _ADD_PAGE, latest | {"key": key, "host": version.entry.host} | ChangeHistory()._asdict()
            )
        else:
            number = self.connection.scalar(_UPDATE_PAGE, latest | {"page_key": key})
            self._free_copies(key)
        self.save_features([(number, version.analysis)])
        return sequence

    def save_features(self, numbered: Iterable[tuple[int, Analysis]]) -> None:
        rows = [
            (number, np.array([link.key for link in each.page.links], "<i8").tobytes(), each.terms.to_bytes())
            for number, each in numbered
        ]
        upsert(self.connection, features, rows)

    def save_terms(self, by_number: Mapping[int, Terms]) -> None:
        rows = [{"page": number, "terms": terms.to_bytes()} for number, terms in by_number.items()]
        self.connection.execute(update(features).where(features.c.number == bindparam("page")), rows)

    def mark_checked(self, key: int, history: ChangeHistory, now: float) -> None:
        self.connection.execute(_UPDATE_PAGE, {"page_key": key, "checked_at": now, **history._asdict()})

    def mark_gone(self, stored: StoredPage, now: float) -> None:
        """Its last content stays readable."""
        row = {"key": stored.key, "change": Change.GONE, "fetched_at": now, "status": 404, "headers": "{}"}
        self.connection.execute(_ADD_VERSION, row)
        self.connection.execute(_UPDATE_PAGE, {"page_key": stored.key, "checked_at": now, "gone": True})
        self._free_copies(stored.key)

    def make_copy(self, key: int, original: int) -> None:
        self.connection.execute(
            update(pages).where((pages.c.key == key) | (pages.c.copy_of == key)).values(copy_of=original)
        )

    def make_original(self, key: int) -> None:
        self.connection.execute(_UPDATE_PAGE, {"page_key": key, "copy_of": None})

    def _free_copies(self, key: int) -> None:
        """The original has changed or gone, so the first of its copies stands for the rest."""
        heir = self.connection.scalar(
            select(pages.c.key).where(pages.c.copy_of == key).order_by(pages.c.number).limit(1)
        )
        if heir is not None:
            self.connection.execute(update(pages).where(pages.c.copy_of == key).values(copy_of=heir))
            self.make_original(heir)

    def restore_body(self, stored: StoredPage, download: Download) -> None:
        """Give a pruned page that has not changed its body back, in the version that it has."""
        packed = pack(stored.page(), download)
        version = update(versions).where(versions.c.sequence == stored.sequence)
        self.connection.execute(version.values(headers=_kept_headers(download), body=packed.body))
        self.connection.execute(_UPDATE_PAGE, {"page_key": stored.key, "digest": packed.digest})

    def get(self, key: int) -> StoredPage | None:
        stored = self.get_many([key]).get(key)
        return stored and stored.with_body()

    def get_many(self, keys: Iterable[int]) -> dict[int, StoredPage]:
        rows = self._with_keys(_BY_KEY, keys)
        return {row.key: self._stored(row) for row in rows}

    def _stored(self, row: Sequence[Any]) -> StoredPage:
        values: list[Any] = [*row, lambda sequence: self.connection.scalar(_BODY, {"sequence": sequence})]
        return StoredPage(*values)

    def batches(self, after: int = 0) -> Iterator[list[StoredPage]]:
        """Every page after this number, in the order of first fetching."""
        for rows in self._in_order(_WITH_VERSION, after):
            yield [self._stored(row) for row in rows]

    def keys_after(self, number: int, size: int) -> dict[int, int]:
        """The next pages in the order of first fetching: the key of each, by its number."""
        query = select(pages.c.number, pages.c.key).where(pages.c.number > number).order_by(pages.c.number)
        return {row[0]: row[1] for row in self.connection.execute(query.limit(size))}

    def terms(self, keys: Iterable[int]) -> dict[int, Terms]:
        return {row[0]: Terms.from_bytes(row[1]) for row in self._with_keys(_TERMS, keys)}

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

    def _in_order(self, query: Select[*tuple[Any, ...]], last: int = 0) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
        query = query.order_by(pages.c.number).limit(_BATCH)
        while rows := self.connection.execute(query.where(pages.c.number > last)).all():
            yield rows
            last = rows[-1][0]
