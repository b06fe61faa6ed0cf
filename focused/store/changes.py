"""The change sequence: every version of every page, in order. Readers go up to `Store.settled_sequence`."""

from typing import NamedTuple

from sqlalchemy import func, select, true

from focused.records.outcome import MINOR, Change
from focused.store.schema import pages, versions
from focused.store.sql import Queries
from focused.store.watching import arrivals

_CHANGES = select(
    versions.c.sequence,
    versions.c.key,
    versions.c.change,
    versions.c.fetched_at,
    pages.c.url,
    pages.c.title,
    pages.c.host,
    pages.c.copy_of,
).join_from(versions, pages, versions.c.key == pages.c.key)
_IS_NEWS = (versions.c.change != Change.NEW) | versions.c.key.in_(select(arrivals.c.key).where(arrivals.c.sign > 0))


class PageChange(NamedTuple):
    sequence: int
    key: int
    change: str  # new, changed or gone
    at: float
    url: str
    title: str
    host: str
    copy_of: int | None


class ChangeQueries(Queries):
    def last_sequence(self) -> int:
        return self.connection.scalar(select(func.max(versions.c.sequence))) or 0

    def log(
        self,
        after: int = 0,
        before: int | None = None,
        *,
        limit: int | None = None,
        newest_first: bool = False,
        key: int | None = None,
        change: str | None = None,
        since: float = 0,
        news_only: bool = False,
        with_noindex: bool = False,
        with_minor: bool = False,
    ) -> list[PageChange]:
        """Between two sequence numbers, without either."""
        query = _CHANGES.where(
            versions.c.sequence > after,
            versions.c.fetched_at >= since,
            true() if before is None else versions.c.sequence < before,
            true() if key is None else versions.c.key == key,
            true() if change is None else versions.c.change == change,
            _IS_NEWS if news_only else true(),
            true() if with_minor else versions.c.change != MINOR,
            true() if with_noindex else ~pages.c.noindex,
        ).order_by(versions.c.sequence.desc() if newest_first else versions.c.sequence)
        return [PageChange(*row) for row in self.connection.execute(query.limit(limit))]
