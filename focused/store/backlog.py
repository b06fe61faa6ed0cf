"""The long tail of a large queue: links that one step has found, and that nothing has touched since.

In SQLite, a new link costs a page of the file in each of three indexes, and most links of a large crawl are never
fetched. So these rows are only appended, and their index is in memory. Small segments let it be built quickly.

Invariants:
- A key is in the backlog or in `queue`, never in both. Whatever writes a key first calls `promote`.
- The queries of the queue and of the evidence read both, so no caller can tell where a link is.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from sqlalchemy import Row, bindparam, delete, func, insert, select, update

from focused.records.document import named
from focused.records.entry import Entry
from focused.records.evidence import Batch, EvidenceRow
from focused.store.backlog_index import BacklogIndex, Segment
from focused.store.schema import backlog, backlog_exits, backlog_segments, evidence, queue
from focused.store.sql import KEYS, Queries, entry_rows, key_at, upsert

LEAST_QUEUE = 30_000  # a smaller one is cheap enough to write
MOST_LINKS = 20_000_000  # the index then takes 400 MB, and further links go into the queue
_SAMPLE, _BATCH = 256, 2000
_ROWS = select(backlog).where(backlog.c.id.in_(KEYS))
_DELETE = delete(backlog).where(backlog.c.id.in_(KEYS))
_ADD_SEGMENT, _ADD_EXITS = insert(backlog_segments), insert(backlog_exits)
_SAVE_SCORES = update(backlog_segments).where(backlog_segments.c.first == bindparam("segment"))
_SIZE = func.length(backlog_segments.c.scores) // 8

Backlogged = tuple[Entry, EvidenceRow]
Stored = Row[*tuple[Any, ...]]


class IndexCache:
    """A crawl keeps one for its store. Any other transaction has its own, and seldom needs to fill it."""

    index: BacklogIndex | None = None


class BacklogQueries(Queries):
    def takes_links(self) -> bool:
        """PostgreSQL logs rows and not pages, and its workers could not share the index."""
        if self.connection.dialect.name != "sqlite" or self._index.next_id >= MOST_LINKS:
            return False
        if self._index.next_id:
            return True
        # Keys are hashes, so the lowest tell how many there are.
        key = self.connection.scalar(select(queue.c.key).order_by(queue.c.key).offset(_SAMPLE - 1).limit(1))
        return key is not None and key <= key_at(_SAMPLE / LEAST_QUEUE)

    def add(self, topic: str, links: Sequence[Backlogged]) -> None:
        """Plain links that are new to the store."""
        if not links:
            return
        keys, hosts, scores, *_ = map(list, zip(*(row for _, row in links), strict=True))
        segment = self._index.segment(topic, keys, hosts, scores)
        rows = [
            (number, topic, row.key, entry.url, row.host, entry.depth, entry.parent, row.bonus, row.data)
            for number, (entry, row) in enumerate(links, segment.first)
        ]
        upsert(self.connection, backlog, rows)
        self.connection.execute(_ADD_SEGMENT, _packed(segment))
        self._index.add(segment)

    def promote(self, keys: Collection[int]) -> None:
        """Move those that are here into the queue, with every topic's evidence."""
        if not (links := self._with(keys)):
            return
        upsert(self.connection, queue, entry_rows(map(_entry, links)), update="")
        rows = zip(links, self._batch(links).rows, strict=True)
        upsert(self.connection, evidence, sorted((link.topic, *row) for link, row in rows))
        for topic in {link.topic for link in links}:
            ids = [link.id for link in links if link.topic == topic]
            self._update_keys(_DELETE, ids)
            self.connection.execute(_ADD_EXITS, {"topic": topic, "ids": np.array(ids, "<u4").tobytes()})
            self._index.remove(ids)

    def forget(self, topic: str) -> None:
        for table in (backlog, backlog_segments, backlog_exits) if self._index.next_id else ():
            self.connection.execute(delete(table).where(table.c.topic == topic))
        self._cache.index = None

    def entries(self, keys: Collection[int]) -> dict[int, Entry]:
        return {link.key: _entry(link) for link in self._with(keys)}

    def rows(self, topic: str, keys: Collection[int]) -> dict[int, EvidenceRow]:
        return {row.key: row for row in self._batch([link for link in self._with(keys) if link.topic == topic]).rows}

    def best_by_host(self, topic: str) -> dict[str, float]:
        return self._index.best_by_host(topic)

    def best_of_host(self, topic: str, host: str, limit: int | None = None) -> list[Backlogged]:
        """In no order."""
        links = list(self._with_keys(_ROWS, self._index.best_of_host(topic, host, limit)))
        return list(zip(map(_entry, links), self._batch(links).rows, strict=True))

    def with_keys_up_to(self, topic: str, highest: int) -> Batch:
        links = self._with_keys(_ROWS, self._index.with_keys_up_to(highest))
        return self._batch([link for link in links if link.topic == topic and link.key <= highest])

    def containing(self, text: str) -> list[Entry]:
        """Those whose URL has it."""
        links = self.connection.execute(select(backlog).where(backlog.c.url.contains(text, autoescape=True)))
        return list({link.key: _entry(link) for link in links}.values())

    def batches(self, topic: str, after: int = -1) -> Iterator[Batch]:
        """The topic's links in the order of their ids."""
        query = select(backlog).where(backlog.c.topic == topic).order_by(backlog.c.id).limit(_BATCH)
        while self._index.next_id and (links := self.connection.execute(query.where(backlog.c.id > after)).all()):
            yield self._batch(links)
            after = links[-1][0]

    def save_scores(self, topic: str, ids: list[int], scores: list[float]) -> None:
        """For links of one of `batches`."""
        first, own = backlog_segments.c.first, backlog_segments.c.topic == topic
        start = select(func.max(first)).where(first <= ids[0]).scalar_subquery()
        segments = self.connection.execute(select(first, _SIZE).where(own, first.between(start, ids[-1]))).all()
        self._index.scores[ids] = scores
        rows = [{"segment": at, "scores": _bytes(self._index.scores[at : at + size], "<f8")} for at, size in segments]
        self.connection.execute(_SAVE_SCORES, rows)

    def count(self, topic: str | None = None) -> int:
        """Of one topic's links, or of the URLs that any topic has here."""
        added = select(backlog_segments.c.topic, func.sum(_SIZE)).group_by(backlog_segments.c.topic)
        counts = {name: size for name, size in self.connection.execute(added) if topic in (None, name)}
        if len(counts) > 1:
            scores = self._index.scores
            keys = [each.keys[np.isfinite(scores[each.first :][: len(each.keys)])] for each in self._segments()]
            return len(np.unique(np.concatenate(keys)))
        left = select(func.sum(func.length(backlog_exits.c.ids) // 4)).where(backlog_exits.c.topic.in_(counts))
        return int(sum(counts.values()) - (self.connection.scalar(left) or 0))

    @property
    def _cache(self) -> IndexCache:
        cache: IndexCache = self.connection.get_execution_options()["backlog"]
        return cache

    @property
    def _index(self) -> BacklogIndex:
        if (cache := self._cache).index is None:
            if self.connection.dialect.name == "sqlite":
                left = np.frombuffer(b"".join(self.connection.scalars(select(backlog_exits.c.ids))), "<u4")
                cache.index = BacklogIndex(self._segments(), left.tolist())
            else:
                cache.index = BacklogIndex()
        return cache.index

    def _segments(self) -> Iterator[Segment]:
        query = select(backlog_segments).order_by(backlog_segments.c.first)
        for first, topic, new_hosts, hosts, keys, scores in self.connection.execute(query):
            arrays: Any = np.frombuffer(hosts, "<u4"), np.frombuffer(keys, "<i8"), np.frombuffer(scores, "<f8")
            yield Segment(first, topic, new_hosts.split(), *arrays)

    def _with(self, keys: Collection[int]) -> list[Stored]:
        if not (keys and self._index.next_id):
            return []
        wanted = set(keys)
        return [link for link in self._with_keys(_ROWS, set(self._index.may_hold(wanted))) if link.key in wanted]

    def _batch(self, links: Sequence[Stored]) -> Batch:
        ids, _, keys, urls, hosts, depths, _, bonuses, data = map(list, zip(*links, strict=True) if links else [()] * 9)
        rows = zip(keys, hosts, self._index.scores[ids].tolist(), bonuses, repeat(True), data, repeat(0), strict=False)
        return Batch(named(EvidenceRow, rows), urls, depths, ids, in_backlog=True)


def _entry(link: Stored) -> Entry:
    _, _, key, url, host, depth, parent, _, _ = link
    return Entry(key, url, host, depth=depth, parent=parent)


def _packed(segment: Segment) -> dict[str, Any]:
    row = {"first": segment.first, "topic": segment.topic, "new_hosts": " ".join(segment.new_hosts)}
    return row | {
        "hosts": _bytes(segment.hosts, "<u4"),
        "keys": _bytes(segment.keys, "<i8"),
        "scores": _bytes(segment.scores, "<f8"),
    }


def _bytes(values: np.ndarray, kind: str) -> bytes:
    return values.astype(kind).tobytes()
