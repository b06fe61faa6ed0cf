"""What a crawl has learned about URLs that multiply: closed patterns, and parameters that may be session ids."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import delete, select

from focused.records.entry import Entry, Kind, State
from focused.store.backlog import BacklogQueries
from focused.store.evidence import WAITING
from focused.store.schema import evidence, queue, session_parameters, session_urls, topics, traps
from focused.store.sql import KEYS, Queries, upsert


class Parameter(NamedTuple):
    name: str  # with its origin
    same: int = 0  # how often another value gave the same page
    different: int = 0
    is_session: bool = False


class TrapQueries(Queries):
    def close(self, patterns: Collection[str]) -> None:
        upsert(self.connection, traps, [(pattern,) for pattern in sorted(patterns)], update="")

    def open(self, patterns: Collection[str]) -> None:
        if patterns:
            self.connection.execute(delete(traps).where(traps.c.pattern.in_(patterns)))

    def waiting_links(self, host: str) -> Iterator[Entry]:
        """Plain links, and no seeds or requests of a spider's own."""
        keys = select(evidence.c.key).where(
            evidence.c.topic.in_(select(topics.c.name)), evidence.c.host == host, WAITING
        )
        query = select(queue).where(queue.c.key.in_(keys), queue.c.state == State.QUEUED, queue.c.kind == Kind.PAGE)
        for row in self.connection.execute(query.where(queue.c.depth > 0, queue.c.request.is_(None))).all():
            yield Entry(*row)
        names, backlog = self.connection.scalars(select(topics.c.name)).all(), BacklogQueries(self.connection)
        yield from {entry.key: entry for name in names for entry, _ in backlog.best_of_host(name, host)}.values()

    def parameters(self, names: Collection[str]) -> dict[str, Parameter]:
        query = select(session_parameters).where(session_parameters.c.name.in_(names))
        return {row[0]: Parameter(*row) for row in self.connection.execute(query)}

    def save_parameter(self, parameter: Parameter) -> None:
        upsert(self.connection, session_parameters, [parameter])

    def first_urls(self, bare_keys: Iterable[int]) -> dict[int, int]:
        """For URLs without their session id, the key of the first one that had any."""
        query = select(session_urls).where(session_urls.c.bare.in_(KEYS))
        return {row[0]: row[1] for row in self._with_keys(query, bare_keys)}

    def save_first_urls(self, keys: dict[int, int]) -> None:
        upsert(self.connection, session_urls, sorted(keys.items()))
