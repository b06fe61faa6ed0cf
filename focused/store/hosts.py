"""What is kept about hosts."""

from sqlalchemy import select

from focused.store.schema import robots
from focused.store.sql import Queries, upsert


class HostQueries(Queries):
    def robots(self, origin: str) -> tuple[float, bytes] | None:
        """When an origin's robots.txt was fetched, and its body: empty if there was none."""
        row = self.connection.execute(select(robots).where(robots.c.origin == origin)).first()
        return (row.fetched_at, row.body) if row else None

    def save_robots(self, origin: str, fetched_at: float, body: bytes) -> None:
        upsert(self.connection, robots, [(origin, fetched_at, body)])
