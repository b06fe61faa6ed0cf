"""The blocks that were made and lifted by command. They hold for the whole store."""

from sqlalchemy import select

from focused.records.entry import LISTINGS, Entry, State
from focused.store.backlog import BacklogQueries
from focused.store.queue import NOT_QUEUED
from focused.store.schema import commands, pages, queue
from focused.store.sql import Queries

BLOCK, LIFT = "block", "lift"
_ORDERS = select(commands).where(commands.c.verb.in_([BLOCK, LIFT])).order_by(commands.c.id)


class BlockQueries(Queries):
    def orders(self) -> list[tuple[str, bool, bool]]:
        """Oldest first: the domain, whether it was blocked or lifted, and whether a crawl has taken that up."""
        return [(row.value, row.verb == BLOCK, row.applied) for row in self.connection.execute(_ORDERS)]

    def applied_orders(self) -> list[tuple[str, bool]]:
        return [(value, is_block) for value, is_block, is_applied in self.orders() if is_applied]

    def waiting_near(self, domain: str) -> list[Entry]:
        """All the requests to a domain that wait, and perhaps some others."""
        is_waiting = queue.c.state.in_([State.QUEUED, State.DEFERRED])
        query = select(queue).where(is_waiting, queue.c.url.contains(domain, autoescape=True))
        found = [Entry(*row) for row in self.connection.execute(query)]
        return found + BacklogQueries(self.connection).containing(domain)

    def pages_near(self, domain: str) -> list[str]:
        """The URLs of its pages, likewise."""
        return list(self.connection.scalars(select(pages.c.url).where(pages.c.url.contains(domain, autoescape=True))))

    def listings_read(self) -> list[Entry]:
        """The sitemaps and feeds whose links a block may have kept out."""
        query = select(queue).where(NOT_QUEUED, queue.c.state == State.DONE, queue.c.due_at.is_not(None))
        return [Entry(*row) for row in self.connection.execute(query.where(queue.c.kind.in_(LISTINGS)))]
