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

    def after(self, sequence: int, limit: int, since: float = 0, with_noindex: bool = True) -> list[PageChange]:
        """Oldest first."""
        query = _CHANGES.where(versions.c.sequence > sequence, versions.c.fetched_at >= since)
        query = query.where(true() if with_noindex else ~pages.c.noindex)
        return [PageChange(*row) for row in self.connection.execute(query.order_by(versions.c.sequence).limit(limit))]

    def of_page(self, key: int) -> list[PageChange]:
        query = _CHANGES.where(versions.c.key == key).order_by(versions.c.sequence)
        return [PageChange(*row) for row in self.connection.execute(query)]
