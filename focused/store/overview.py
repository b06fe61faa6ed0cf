"""What a person who watches a crawl wants to know."""

from dataclasses import dataclass
from itertools import accumulate

from sqlalchemy import Integer, Select, case, func, literal_column, select

from focused.records.entry import Kind, State
from focused.records.reason import Reason
from focused.store.pages import IS_LISTED
from focused.store.queue import NOT_QUEUED
from focused.store.schema import examples, pages, queue, verdicts
from focused.store.sql import Queries

_JUDGED = pages.join(verdicts, verdicts.c.key == pages.c.key)
_RELEVANT = func.count(case((verdicts.c.relevant & IS_LISTED, 1)))


@dataclass(frozen=True, slots=True)
class HostYield:
    host: str
    fetched: int
    relevant: int


class OverviewQueries(Queries):
    def harvest(self, topic: str, points: int) -> list[tuple[int, int]]:
        """Pages fetched, with the relevant ones among them by today's verdicts, at about so many points."""
        last = self.connection.scalar(select(func.max(pages.c.number))) or 0
        stretch = literal_column(f"(pages.number - 1) / {last // points + 1}", Integer)
        query = select(func.count(), _RELEVANT).select_from(_JUDGED).where(verdicts.c.topic == topic)
        rows = self.connection.execute(query.group_by(stretch).order_by(stretch)).all()
        return list(zip(accumulate(row[0] for row in rows), accumulate(row[1] for row in rows), strict=True))

    def hosts(self, topic: str) -> list[HostYield]:
        query = select(pages.c.host, func.count(), _RELEVANT).select_from(_JUDGED).where(verdicts.c.topic == topic)
        return [HostYield(*row) for row in self.connection.execute(query.group_by(pages.c.host))]

    def checked_since(self, moment: float) -> int:
        query = select(func.count()).select_from(pages).where(pages.c.checked_at >= moment)
        return self.connection.execute(query).scalar_one()

    def waits(self, now: float, limit: int) -> list[tuple[str, Reason | None, int, float]]:
        """The hosts whose requests were put off, most first: the reason, their number and the first next try."""
        query = select(queue.c.host, queue.c.reason, func.count(), func.min(queue.c.due_at))
        query = query.where(NOT_QUEUED, queue.c.state == State.DEFERRED, queue.c.kind != Kind.ROBOTS)
        query = query.group_by(queue.c.host, queue.c.reason).order_by(func.count().desc(), queue.c.host)
        return [(row[0], row[1], row[2], row[3] or now) for row in self.connection.execute(query.limit(limit))]

    def surest(self, topic: str, limit: int, offset: int) -> list[int]:
        """The keys of the relevant pages. An answer makes a page's score 1, so those that were answered come last."""
        answered = select(examples.c.key).where(examples.c.topic == topic, examples.c.is_label)
        query = (
            select(pages.c.key).select_from(_JUDGED).where(verdicts.c.topic == topic, verdicts.c.relevant, IS_LISTED)
        )
        query = query.order_by(pages.c.key.in_(answered), verdicts.c.score.desc(), pages.c.key)
        return list(self.connection.scalars(query.limit(limit).offset(offset)))

    def nearest(self, topic: str, threshold: float, is_kept: bool, limit: int) -> list[int]:
        """The keys of unanswered pages: the latest that were kept, or the best that were not."""
        query = _unjudged(topic).where(verdicts.c.relevant == is_kept)
        if not is_kept:  # a page of a type that is not kept scores under half the threshold, and is no near miss
            query = query.where(verdicts.c.score > threshold / 2)
        order = pages.c.number.desc() if is_kept else verdicts.c.score.desc()
        return list(self.connection.scalars(query.order_by(order).limit(limit)))

    def count_listed(self, topic: str) -> int:
        query = select(func.count()).select_from(_JUDGED).where(verdicts.c.topic == topic, IS_LISTED)
        return self.connection.execute(query).scalar_one()

    def least_certain(self, topic: str, threshold: float, limit: int) -> list[int]:
        """The keys of the pages nearest the threshold that the user has not judged."""
        query = _unjudged(topic).order_by(func.abs(verdicts.c.score - threshold), pages.c.key)
        return list(self.connection.scalars(query.limit(limit)))


def _unjudged(topic: str) -> Select[int]:
    judged = select(examples.c.key).where(examples.c.topic == topic, examples.c.key.is_not(None))
    query = select(pages.c.key).select_from(_JUDGED).where(verdicts.c.topic == topic, IS_LISTED)
    return query.where(pages.c.key.not_in(judged))
