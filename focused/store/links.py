"""Questions that people ask about links: which come next, which are dead, and where they stand."""

from collections.abc import Collection, Iterable, Iterator
from heapq import nlargest
from typing import Any

import numpy as np
from sqlalchemy import select

from focused.records.entry import Entry, State
from focused.records.terms import Ints
from focused.store.backlog import BacklogQueries
from focused.store.evidence import BEST_FIRST, WAITING, EvidenceQueries
from focused.store.pages import PageQueries
from focused.store.queue import NOT_QUEUED
from focused.store.schema import evidence, features, pages, queue
from focused.store.sql import KEYS, Queries


class LinkQueries(Queries):
    def best_waiting(self, topic: str, limit: int) -> list[int]:
        """They are on the hosts with the best links, so the rest of the queue is not read."""
        best, rows = EvidenceQueries(self.connection).best_by_host(topic), list[Any]()
        query = select(evidence.c.tier, evidence.c.score, evidence.c.key).where(evidence.c.topic == topic, WAITING)
        for host in nlargest(limit, best, key=best.__getitem__):
            rows += self.connection.execute(
                query.where(evidence.c.host == host).order_by(*BEST_FIRST).limit(limit)
            ).all()
            rows += [row for _, row in BacklogQueries(self.connection).best_of_host(topic, host, limit)]
        return [row.key for row in sorted(rows, key=lambda row: (-row.tier, -row.score, row.key))[:limit]]

    def in_state(self, state: State) -> list[Entry]:
        """Entries that have left the queue, whichever spider they belong to."""
        query = select(queue).where(NOT_QUEUED, queue.c.state == state)
        return [Entry(*row) for row in self.connection.execute(query)]

    def gone(self) -> list[int]:
        return list(self.connection.scalars(select(pages.c.key).where(pages.c.gone)))

    def unlisted(self) -> list[int]:
        """Pages that are gone, or ask not to be indexed."""
        return list(self.connection.scalars(select(pages.c.key).where(pages.c.gone | pages.c.noindex)))

    def pages_linking_to(self, keys: Collection[int]) -> Iterator[int]:
        """The keys of pages, oldest first. It reads the whole link graph."""
        wanted = np.sort(np.fromiter(keys, np.int64))
        for key, targets in PageQueries(self.connection).graph() if keys else ():
            if (wanted.take(wanted.searchsorted(targets), mode="clip") == targets).any():
                yield key

    def targets(self, keys: Iterable[int]) -> dict[int, Ints]:
        """The keys that each page links to."""
        query = select(pages.c.key, features.c.targets).join_from(pages, features, pages.c.number == features.c.number)
        return {
            row[0]: np.frombuffer(row[1], "<i8") for row in self._with_keys(query.where(pages.c.key.in_(KEYS)), keys)
        }
