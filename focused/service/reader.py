"""What `focused.open_store` returns."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Self

from focused.export.rows import JudgedPage, Row, item_rows, judged_pages
from focused.records.event import Event
from focused.records.urls import fingerprint, resolve
from focused.service.events import read_events
from focused.service.search import Filters, PageSearch
from focused.service.status import read_status
from focused.service.steering import label_pages
from focused.service.stores import opened
from focused.service.versions import Versions
from focused.store import Database
from focused.topics.fields import validate
from focused.topics.topic import Topic


class StoreReader:
    """Each call sees what the crawl has committed by then. No transaction stays open while the caller works."""

    def __init__(self, address: str) -> None:
        self._address, self._store = address, opened(address)
        self._search: PageSearch | None = None

    def topics(self) -> list[str]:
        with self._store.read() as db:
            return db.topics.names()

    def status(self, topic: str | None = None) -> Row:
        """As `focused status --json`."""
        with self._store.read() as db:
            return read_status(db, topic).row()

    def pages(self, topic: str | None = None, *, relevant_only: bool = True, limit: int | None = None) -> Iterator[Row]:
        """The rows of `focused export`, best first."""
        with self._store.read() as db:
            topics = db.topics.names(topic)
            keys = db.verdicts.best(topics, relevant_only=relevant_only, limit=limit)
        return (row for row in self._rows(topics, keys) if row["relevant"] or not relevant_only)

    def page(self, url: str, topic: str | None = None) -> Row | None:
        """The row of the page that a URL leads to, relevant or not."""
        with self._store.read() as db:
            found = _find(db, url, topic)
        return found.row() if found else None

    def body(self, url: str) -> bytes | None:
        """The page as the server sent it, decompressed."""
        with self._store.read() as db:
            found = _find(db, url, None)
            download = found.stored.download() if found else None
        return download.body if download else None

    def changes(self, after: int = 0) -> Iterator[Row]:
        """New, changed and gone pages, oldest first. Pass the last `sequence` to go on from there."""
        return map(Event.row, read_events(self._store, after=after))

    def search(
        self, query: str, topic: str | None = None, *, limit: int = 10, offset: int = 0, site: str | None = None
    ) -> list[Row]:
        """As `focused search --json`. With a topic, only its relevant pages."""
        self._search = self._search or PageSearch(self._store)
        return list(map(asdict, self._search.search(query, Filters(topic, site), limit, offset).hits))

    def label(self, url: str, relevant: bool = True, topic: str | None = None) -> None:
        """As `focused label`. A running crawl takes it up within seconds; otherwise the verdicts follow at once."""
        label_pages(self._address, topic, {validate(Topic, {"seeds": [url]}).seeds[0]: bool(relevant)})

    def versions(self, url: str) -> list[Row]:
        """As `focused versions --json`."""
        with self._store.read() as db:
            return Versions.of_url(db, url).rows()

    def diff(self, url: str, old: int | None = None, new: int | None = None) -> Row:
        """As `focused diff --json`."""
        with self._store.read() as db:
            return Versions.of_url(db, url).compare(old, new).row()

    def items(self) -> list[Row]:
        """What per-site spiders made."""
        with self._store.read() as db:
            return list(item_rows(db))

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _rows(self, topics: list[str], keys: list[int]) -> Iterator[Row]:
        for key in keys:
            with self._store.read() as db:
                found = list(judged_pages(db, topics, [key]))
            yield from map(JudgedPage.row, found)


def _find(db: Database, url: str, topic: str | None) -> JudgedPage | None:
    key = db.queue.destination(fingerprint(resolve(url) or url))
    found = next(judged_pages(db, db.topics.names(topic), [key]), None)
    return None if found and found.stored.noindex else found
