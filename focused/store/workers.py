"""The workers of a shared crawl, and the hosts that each holds. Leases go by the database's clock."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Double, cast, delete, func, insert, select, update

from focused.store.schema import hosts, workers
from focused.store.sql import Queries, upsert


class Worker(NamedTuple):
    id: int
    run: int
    is_busy: bool
    reserved: int  # pages of the budget that it may still fetch
    seen: int  # the last mark that it has read
    best: str  # JSON: its best score for each topic


def _seconds(moment: ColumnElement[Any]) -> ColumnElement[float]:
    return cast(func.extract("epoch", moment), Double)


_NOW = _seconds(func.clock_timestamp())
# Waiting for our turn to write may have taken long, and the others were kept from renewing just as long.
_IS_EXPIRED = workers.c.expires_at < _seconds(func.transaction_timestamp())
_ALL = select(_IS_EXPIRED, *(workers.c[name] for name in Worker._fields))
_LAST_MARK = select(func.coalesce(func.max(hosts.c.mark), 0))
_COUNT = select(hosts.c.worker, func.count()).group_by(hosts.c.worker)


class WorkerQueries(Queries):
    def add(self, run: int, lease: float) -> int:
        row = insert(workers).values(run=run, expires_at=_NOW + lease, is_busy=True, reserved=0, seen=0, best="{}")
        added: int = self.connection.execute(row.returning(workers.c.id)).scalar_one()
        return added

    def renew(self, worker: Worker, lease: float) -> None:
        values = worker._asdict() | {"expires_at": _NOW + lease}
        if not self.connection.execute(update(workers).where(workers.c.id == worker.id).values(values)).rowcount:
            self.connection.execute(insert(workers).values(values))

    def remove(self, worker: int) -> None:
        self.release_all(worker)
        self.connection.execute(delete(workers).where(workers.c.id == worker))

    def drop_expired(self) -> list[Worker]:
        """Return those that are left."""
        rows = self.connection.execute(_ALL).all()
        for row in rows:
            if row[0]:
                self.remove(row.id)
        return [Worker(*row[1:]) for row in rows if not row[0]]

    def any_is_alive(self) -> bool:
        return self.connection.scalar(select(workers.c.id).where(~_IS_EXPIRED).limit(1)) is not None

    def mark(self, names: Collection[str]) -> int:
        """Say that these hosts' queues have changed, and return the latest mark."""
        mark: int = self.connection.execute(_LAST_MARK).scalar_one() + bool(names)
        upsert(self.connection, hosts, [(name, None, mark, 0.0) for name in names], update="mark = excluded.mark")
        return mark

    def marked_since(self, worker: int, mark: int) -> set[str]:
        return set(self.connection.scalars(select(hosts.c.host).where(hosts.c.mark > mark, hosts.c.worker == worker)))

    def has_unseen_marks(self) -> bool:
        """Whether a host has no worker, or news that its worker has not read."""
        seen = select(workers.c.seen).where(workers.c.id == hosts.c.worker).scalar_subquery()
        query = select(hosts.c.host).where(hosts.c.mark > func.coalesce(seen, -1)).limit(1)
        return self.connection.scalar(query) is not None

    def count_hosts(self) -> dict[int | None, int]:
        return {row[0]: row[1] for row in self.connection.execute(_COUNT)}

    def claim(self, worker: int, count: int) -> dict[str, float]:
        """Take hosts that have no worker, and return when the rest of each ends."""
        free = select(hosts.c.host).where(hosts.c.worker.is_(None)).order_by(hosts.c.mark.desc()).limit(count)
        taken = update(hosts).where(hosts.c.host.in_(free)).values(worker=worker)
        return {row[0]: row[1] for row in self.connection.execute(taken.returning(hosts.c.host, hosts.c.backoff_until))}

    def hosts_of(self, worker: int) -> dict[str, float]:
        query = select(hosts.c.host, hosts.c.backoff_until).where(hosts.c.worker == worker)
        return {row[0]: row[1] for row in self.connection.execute(query)}

    def release(self, names: Collection[str]) -> None:
        if names:
            self.connection.execute(update(hosts).where(hosts.c.host.in_(names)).values(worker=None))

    def release_all(self, worker: int) -> None:
        self.connection.execute(update(hosts).where(hosts.c.worker == worker).values(worker=None))
