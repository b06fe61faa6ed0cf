"""The change sequence: every version of every page, in the order of their commits."""

from typing import NamedTuple

from sqlalchemy import func, select, true

from focused.store.schema import pages, versions
from focused.store.sql import Queries

_CHANGES = select(
    versions.c.sequence, versions.c.key, versions.c.change, versions.c.fetched_at, pages.c.url, pages.c.title
).join_from(versions, pages, versions.c.key == pages.c.key)


class PageChange(NamedTuple):
    sequence: int
    key: int
    change: str  # new, changed or gone
    at: float
    url: str
    title: str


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
        with_noindex: bool = False,
    ) -> list[PageChange]:
        """Between two sequence numbers, without either."""
        query = _CHANGES.where(
            versions.c.sequence > after,
            versions.c.fetched_at >= since,
            true() if before is None else versions.c.sequence < before,
            true() if key is None else versions.c.key == key,
            true() if change is None else versions.c.change == change,
            true() if with_noindex else ~pages.c.noindex,
        ).order_by(versions.c.sequence.desc() if newest_first else versions.c.sequence)
        return [PageChange(*row) for row in self.connection.execute(query.limit(limit))]
