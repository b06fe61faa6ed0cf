"""What is kept about hosts."""

from collections.abc import Iterable, Mapping

from sqlalchemy import select, update

from focused.store.schema import hosts, robots, seeded_names, traps
from focused.store.sql import Queries, upsert


class HostQueries(Queries):
    def robots(self, origin: str) -> tuple[float, bytes] | None:
        """When an origin's robots.txt was fetched, and its body: empty if there was none."""
        row = self.connection.execute(select(robots).where(robots.c.origin == origin)).first()
        return (row.fetched_at, row.body) if row else None

    def save_robots(self, origin: str, fetched_at: float, body: bytes) -> None:
        upsert(self.connection, robots, [(origin, fetched_at, body)])

    def traps(self) -> list[str]:
        return list(self.connection.scalars(select(traps)))

    def seeded_names(self) -> list[str]:
        return list(self.connection.scalars(select(seeded_names)))

    def add_seeded_names(self, names: Iterable[str]) -> None:
        upsert(self.connection, seeded_names, [(name,) for name in sorted(set(names))], update="")

    def backing_off(self, now: float) -> dict[str, float]:
        query = select(hosts.c.host, hosts.c.backoff_until).where(hosts.c.backoff_until > now)
        return {row[0]: row[1] for row in self.connection.execute(query)}

    def shift_backoffs(self, seconds: float) -> None:
        self.connection.execute(update(hosts).values(backoff_until=hosts.c.backoff_until + seconds))

    def save_backoffs(self, until: Mapping[str, float]) -> None:
        rows = [(name, None, time) for name, time in sorted(until.items())]
        upsert(self.connection, hosts, rows, update="backoff_until = excluded.backoff_until")
