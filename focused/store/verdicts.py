"""Each topic's verdict on each page."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, distinct, func, select, true

from focused.records.page import Verdict
from focused.store.pages import IS_LISTED
from focused.store.schema import pages, topics, verdicts
from focused.store.sql import KEYS, Queries, upsert

_BY_KEY = select(verdicts.c.key, verdicts.c.score, verdicts.c.relevant).where(
    verdicts.c.topic == bindparam("topic_name"), verdicts.c.key.in_(KEYS)
)


def _of(names: Iterable[str]) -> ColumnElement[bool]:
    """Copies, gone pages and those that ask not to be indexed are no results."""
    is_listed = select(pages.c.key).where(pages.c.key == verdicts.c.key, IS_LISTED).exists()
    return verdicts.c.topic.in_(list(names)) & is_listed


class RankingFacts(NamedTuple):
    """What ranking needs to know about a page, without unpacking it."""

    title: str
    copy_of: int | None
    score: float  # the highest with any of the topics
    relevant: bool


class VerdictQueries(Queries):
    def save(self, topic: str, by_key: Mapping[int, Verdict]) -> None:
        rows = [(topic, key, verdict.score, verdict.relevant) for key, verdict in by_key.items()]
        upsert(self.connection, verdicts, sorted(rows))

    def get(self, topic: str, keys: Iterable[int]) -> dict[int, Verdict]:
        return {row[0]: Verdict(row[1], row[2]) for row in self._with_keys(_BY_KEY, keys, topic_name=topic)}

    def hold(self, topic: str, keys: Iterable[int]) -> list[int]:
        """Those that no other worker is writing. None can now, until this transaction ends."""
        return [row[0] for row in self._with_keys(_BY_KEY.with_for_update(skip_locked=True), keys, topic_name=topic)]

    def highest_score(self, key: int) -> float:
        query = select(func.max(verdicts.c.score)).where(
            verdicts.c.topic.in_(select(topics.c.name)), verdicts.c.key == key
        )
        return self.connection.scalar(query) or 0.0

    def count_relevant(self, topics: Iterable[str]) -> int:
        """Pages that are relevant to any of the topics."""
        query = select(func.count(distinct(verdicts.c.key))).where(_of(topics), verdicts.c.relevant)
        return self.connection.execute(query).scalar_one()

    def best(
        self, topics: Iterable[str], relevant_only: bool = True, limit: int | None = None, offset: int | None = None
    ) -> list[int]:
        """The keys of pages, by their highest score with any of the topics."""
        query = select(verdicts.c.key).where(_of(topics), verdicts.c.relevant if relevant_only else true())
        query = query.group_by(verdicts.c.key).order_by(func.max(verdicts.c.score).desc(), verdicts.c.key)
        return list(self.connection.scalars(query.limit(limit).offset(offset)))

    def for_ranking(self, keys: Iterable[int], names: Iterable[str]) -> dict[int, RankingFacts]:
        """Pages that are gone, or ask not to be indexed, are left out."""
        judged = pages.outerjoin(verdicts, verdicts.c.topic.in_(list(names)) & (verdicts.c.key == pages.c.key))
        query = select(pages.c.key, pages.c.title, pages.c.copy_of, verdicts.c.score, verdicts.c.relevant)
        query = query.select_from(judged).where(pages.c.key.in_(KEYS), ~pages.c.gone, ~pages.c.noindex)
        found: dict[int, RankingFacts] = {}
        for key, title, copy_of, score, relevant in self._with_keys(query, keys):
            best = found.get(key) or RankingFacts(title, copy_of, 0.0, False)
            found[key] = RankingFacts(title, copy_of, max(best.score, score or 0.0), best.relevant or bool(relevant))
        return found
