"""Each topic's evidence about URLs, and the scores that order its queue."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    bindparam,
    delete,
    func,
    literal_column,
    select,
    text,
    true,
    update,
)

from focused.records.document import named
from focused.records.entry import LISTINGS, Entry
from focused.records.evidence import Batch, EvidenceRow, Place
from focused.records.priority import NOTHING, Priority, Tier
from focused.store.backlog import BacklogQueries
from focused.store.queue import handled_by
from focused.store.schema import evidence, queue
from focused.store.sql import KEYS, Queries, key_at, upsert
from focused.store.workers import owned_by

_COLUMNS = [evidence.c[name] for name in EvidenceRow._fields]
_OF_TOPIC = evidence.c.topic == bindparam("topic_name")
# Spelled as in the partial index, or SQLite would not use it.
WAITING = text("waiting")
BEST_FIRST = (evidence.c.tier.desc(), evidence.c.score.desc())
_HAS_KEY, _IS_WAITING = evidence.c.key.in_(KEYS), evidence.c.waiting == true()
_BY_KEY = select(*_COLUMNS).where(_OF_TOPIC, _HAS_KEY)
_SET_WAITING = update(evidence).where(_OF_TOPIC, _HAS_KEY).values(waiting=bindparam("is_waiting"))
_BEST_OF_HOST = (
    select(evidence.c.tier, evidence.c.score, queue)
    .join_from(evidence, queue, evidence.c.key == queue.c.key)
    .where(_OF_TOPIC, evidence.c.host == bindparam("host_name"), WAITING, handled_by(bindparam("spider_name")))
    .order_by(*BEST_FIRST)
    .limit(bindparam("limit", type_=Integer))
)
# Steps through the index from host to host. GROUP BY would read every link in it.
_HOSTS = """
    WITH RECURSIVE names(name) AS (
        SELECT min(host) FROM evidence WHERE topic = :topic_name AND waiting
        UNION ALL
        SELECT (SELECT min(host) FROM evidence WHERE topic = :topic_name AND waiting AND host > name)
        FROM names WHERE name IS NOT NULL
    )"""
_FIRST = "FROM evidence WHERE topic = :topic_name AND waiting AND host = name ORDER BY tier DESC, score DESC LIMIT 1"
_BEST = f"SELECT name, (SELECT tier {_FIRST}), (SELECT score {_FIRST})"
_BEST_BY_HOST = text(f"{_HOSTS} {_BEST} FROM names")
_BEST_OF_SOME = text(f"{_BEST} FROM (SELECT host AS name FROM hosts WHERE host IN :names) AS chosen").bindparams(
    bindparam("names", expanding=True)
)
_BATCH = 2000


def _with_urls(position: ColumnElement[int] = evidence.c.key) -> Select[*tuple[Any, ...]]:
    query = select(*_COLUMNS, queue.c.url, queue.c.depth, position.label("position"))
    return query.join_from(evidence, queue, evidence.c.key == queue.c.key)


def _batch_of(rows: Sequence[Sequence[Any]]) -> Batch:
    """Of what `_with_urls` selects."""
    *own, urls, depths, positions = zip(*rows, strict=True) if rows else [()] * 3
    return Batch(named(EvidenceRow, zip(*own, strict=True)), list(urls), list(depths), list(positions))


class EvidenceQueries(Queries):
    @property
    def _backlog(self) -> BacklogQueries:
        return BacklogQueries(self.connection)

    def rows(self, topic: str, keys: Iterable[int]) -> dict[int, EvidenceRow]:
        rows = self._with_keys(_BY_KEY, wanted := set(keys), topic_name=topic)
        found = {row[0]: row for row in named(EvidenceRow, rows)}
        return found | self._backlog.rows(topic, wanted - found.keys())

    def save(self, topic: str, rows: Iterable[EvidenceRow]) -> None:
        self._write(topic, sorted(rows), update=None)

    def add(self, topic: str, rows: Iterable[EvidenceRow]) -> None:
        """Add those that are new."""
        self._write(topic, sorted(rows), update="")

    def _write(self, topic: str, rows: list[EvidenceRow], update: str | None) -> None:
        self._backlog.promote([row.key for row in rows])
        upsert(self.connection, evidence, [(topic, *row) for row in rows], update)

    def save_scores(self, topic: str, batch: Batch, scores: list[float]) -> None:
        if batch.in_backlog:
            self._backlog.save_scores(topic, batch.positions, scores)
        else:
            pairs = zip(batch.rows, scores, strict=True)
            moved = [(topic, row.key, row.host, score, *row[3:]) for row, score in pairs if score != row.score]
            upsert(self.connection, evidence, moved, update="score = excluded.score")

    def set_waiting(self, topics: Iterable[str], keys: Collection[int], waiting: bool) -> None:
        """Put URLs into the topics' queues, or take them out."""
        self._backlog.promote(keys)
        for topic in topics:
            self._update_keys(_SET_WAITING, keys, topic_name=topic, is_waiting=waiting)

    def best_by_host(self, topic: str, only: Collection[str] | None = None) -> dict[str, Priority]:
        if only is not None and len(only) <= _BATCH:
            rows = self.connection.execute(_BEST_OF_SOME, {"topic_name": topic, "names": list(only)})
        else:
            rows = self.connection.execute(_BEST_BY_HOST, {"topic_name": topic})
        best = {row[0]: Priority(*row[1:]) for row in rows if row[1] is not None}
        for host, score in self._backlog.best_by_host(topic).items():
            best[host] = max(best.get(host, NOTHING), Priority(Tier.LINK, score))
        return best if only is None else {host: each for host, each in best.items() if host in only}

    def best_of_host(self, topic: str, host: str, spider: str, limit: int) -> list[tuple[Priority, Entry]]:
        values = {"topic_name": topic, "host_name": host, "spider_name": spider, "limit": limit}
        rows = self.connection.execute(_BEST_OF_HOST, values).all()
        best = [(Priority(row[0], row[1]), Entry(*row[2:])) for row in rows]
        best += [(row.priority, entry) for entry, row in self._backlog.best_of_host(topic, host, limit)]
        return sorted(best, key=itemgetter(0), reverse=True)[:limit]

    def count_waiting(self, topic: str) -> int:
        query = select(func.count()).select_from(evidence).where(_OF_TOPIC, WAITING)
        return self.connection.execute(query, {"topic_name": topic}).scalar_one() + self._backlog.count(topic)

    def waiting(self, topic: str, after: Place | None = None, worker: int | None = None) -> Iterator[Batch]:
        """The topic's whole queue, or what is left of it."""
        position: ColumnElement[int] = evidence.c.key
        of_topic, values = _OF_TOPIC, {"topic_name": topic}
        if (
            self.connection.dialect.name == "sqlite"
        ):  # in the file's order, and by no index, so that scores are written in it
            position, of_topic = literal_column("evidence.rowid"), evidence.c.topic + "" == bindparam("topic_name")
        query = _with_urls(position).where(of_topic, _IS_WAITING, owned_by(evidence.c.host, worker))
        query = query.order_by(position).limit(_BATCH)
        while not (after and after.in_backlog):
            rest = query.where(position > after.position) if after else query
            if not (rows := self.connection.execute(rest, values).all()):
                break
            yield (batch := _batch_of(rows))
            after = batch.end
        yield from self._backlog.batches(topic, after.position if after and after.in_backlog else -1)

    def sample(self, topic: str, size: int) -> tuple[Batch, float]:
        """About so many of the topic's queue, and the share of it that they are."""
        query = _with_urls().where(_OF_TOPIC, _IS_WAITING).order_by(evidence.c.key).limit(size)
        rows = self.connection.execute(query, {"topic_name": topic}).all()
        share = (rows[-1][0] + 2**63) / 2**64 if len(rows) == size else 1.0
        if not (in_backlog := self._backlog.count(topic)):
            return _batch_of(rows), share
        highest = key_at(share := min(size / (len(rows) / share + in_backlog), share))
        own, more = _batch_of([row for row in rows if row[0] <= highest]), self._backlog.with_keys_up_to(topic, highest)
        return Batch(own.rows + more.rows, own.urls + more.urls, own.depths + more.depths, []), share

    def with_urls(self, topic: str, keys: Sequence[int]) -> Batch:
        """Of those that links have told of, in the order given. They are not in the backlog."""
        found = self._with_keys(_with_urls().where(_OF_TOPIC, _HAS_KEY), keys, topic_name=topic)
        rows = {row[0]: row for row in found if row.data}
        return _batch_of([rows[key] for key in keys if key in rows])

    def forget(self, topic: str) -> None:
        """Drop what links told the topic. Seeds, sitemaps and the requests of spiders keep their place."""
        values = {"topic_name": topic}
        is_own = queue.c.spider.is_not(None) | queue.c.kind.in_(LISTINGS)
        stays = select(queue.c.key).where(queue.c.key == evidence.c.key, is_own).exists()
        self.connection.execute(delete(evidence).where(_OF_TOPIC, evidence.c.tier == int(Tier.LINK), ~stays), values)
        self.connection.execute(update(evidence).where(_OF_TOPIC).values(data=b""), values)
        self._backlog.forget(topic)
