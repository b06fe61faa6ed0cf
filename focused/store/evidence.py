"""Each topic's evidence about URLs, and the scores that order its queue."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Integer, bindparam, delete, func, select, text, true, update

from focused.records.entry import LISTINGS, Entry
from focused.records.evidence import EvidenceRow
from focused.records.priority import Priority, Tier
from focused.store.queue import handled_by
from focused.store.schema import evidence, queue, topics
from focused.store.sql import KEYS, Queries, upsert
from focused.store.workers import owned_by

_COLUMNS = [evidence.c[name] for name in EvidenceRow._fields]
_OF_TOPIC = evidence.c.topic == bindparam("topic_name")
# Spelled as in the partial index, or SQLite would not use it.
WAITING = text("waiting")
BEST_FIRST = (evidence.c.tier.desc(), evidence.c.score.desc())
_BY_KEY = select(*_COLUMNS).where(_OF_TOPIC, evidence.c.key.in_(KEYS))
_SET_WAITING = (
    update(evidence)
    .where(evidence.c.topic.in_(select(topics.c.name)), evidence.c.key.in_(KEYS))
    .values(waiting=bindparam("is_waiting"))
)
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
_BATCH = 5000


class EvidenceQueries(Queries):
    def rows(self, topic: str, keys: Iterable[int]) -> dict[int, EvidenceRow]:
        return {row[0]: EvidenceRow(*row) for row in self._with_keys(_BY_KEY, keys, topic_name=topic)}

    def save(self, topic: str, rows: Iterable[EvidenceRow]) -> None:
        upsert(self.connection, evidence, [(topic, *row) for row in sorted(rows)])

    def add(self, topic: str, rows: Iterable[EvidenceRow]) -> None:
        """Add those that are new."""
        upsert(self.connection, evidence, [(topic, *row) for row in sorted(rows)], update="")

    def save_scores(self, topic: str, rows: Iterable[EvidenceRow]) -> None:
        upsert(self.connection, evidence, [(topic, *row) for row in rows], update="score = excluded.score")

    def set_waiting(self, keys: Iterable[int], waiting: bool) -> None:
        """Put URLs into every topic's queue, or take them out."""
        self._update_keys(_SET_WAITING, keys, is_waiting=waiting)

    def best_by_host(self, topic: str, only: Collection[str] | None = None) -> dict[str, Priority]:
        if only is not None and len(only) <= _BATCH:
            rows = self.connection.execute(_BEST_OF_SOME, {"topic_name": topic, "names": list(only)})
        else:
            rows = self.connection.execute(_BEST_BY_HOST, {"topic_name": topic})
        return {row[0]: Priority(*row[1:]) for row in rows if row[1] is not None and (only is None or row[0] in only)}

    def best_of_host(self, topic: str, host: str, spider: str, limit: int) -> list[tuple[Priority, Entry]]:
        values = {"topic_name": topic, "host_name": host, "spider_name": spider, "limit": limit}
        rows = self.connection.execute(_BEST_OF_HOST, values).all()
        return [(Priority(row[0], row[1]), Entry(*row[2:])) for row in rows]

    def count_waiting(self, topic: str) -> int:
        query = select(func.count()).select_from(evidence).where(_OF_TOPIC, WAITING)
        return self.connection.execute(query, {"topic_name": topic}).scalar_one()

    def waiting(
        self, topic: str, after: int | None = None, size: int | None = None, worker: int | None = None
    ) -> Iterator[tuple[Sequence[EvidenceRow], list[str], list[int]]]:
        """The topic's queue in batches, in the order of its keys: the rows, their URLs and their depths."""
        query = select(*_COLUMNS, queue.c.url, queue.c.depth).join_from(evidence, queue, evidence.c.key == queue.c.key)
        query = query.where(_OF_TOPIC, evidence.c.waiting == true(), owned_by(evidence.c.host, worker))
        query = query.order_by(evidence.c.key).limit(size or _BATCH)
        batch = query if after is None else query.where(evidence.c.key > after)
        while rows := self.connection.execute(batch, {"topic_name": topic}).all():
            yield [EvidenceRow(*row[:-2]) for row in rows], [row[-2] for row in rows], [row[-1] for row in rows]
            batch = query.where(evidence.c.key > rows[-1][0])

    def forget(self, topic: str) -> None:
        """Drop what links told the topic. Seeds, sitemaps and the requests of spiders keep their place."""
        values = {"topic_name": topic}
        is_own = queue.c.spider.is_not(None) | queue.c.kind.in_(LISTINGS)
        stays = select(queue.c.key).where(queue.c.key == evidence.c.key, is_own).exists()
        self.connection.execute(delete(evidence).where(_OF_TOPIC, evidence.c.tier == int(Tier.LINK), ~stays), values)
        self.connection.execute(update(evidence).where(_OF_TOPIC).values(data=b""), values)
