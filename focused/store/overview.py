"""What a person who watches a crawl wants to know."""

from dataclasses import dataclass
from itertools import accumulate

from sqlalchemy import Integer, case, func, literal_column, select

from focused.store.pages import IS_LISTED
from focused.store.schema import examples, pages, verdicts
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

    def least_certain(self, topic: str, threshold: float, limit: int) -> list[int]:
        """The keys of the pages nearest the threshold that the user has not judged."""
        judged = select(examples.c.key).where(examples.c.topic == topic, examples.c.key.is_not(None))
        query = select(pages.c.key).select_from(_JUDGED).where(verdicts.c.topic == topic, IS_LISTED)
        query = query.where(pages.c.key.not_in(judged)).order_by(func.abs(verdicts.c.score - threshold), pages.c.key)
        return list(self.connection.scalars(query.limit(limit)))
