"""The workers of a shared crawl, and the hosts that each holds. Leases go by the database's clock."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Double, bindparam, cast, delete, exists, func, insert, select, text, true, update

from focused.store import postgres
from focused.store.schema import hosts, inbox, workers
from focused.store.sql import Queries


class Worker(NamedTuple):
    id: int
    run: int
    best: str  # JSON: its best scores for each topic


def owned_by(host: ColumnElement[str], worker: int | ColumnElement[int] | None) -> ColumnElement[bool]:
    """None stands for one who writes alone, and so owns every host."""
    return true() if worker is None else host.in_(select(hosts.c.host).where(hosts.c.worker == worker))


def _seconds(moment: ColumnElement[Any]) -> ColumnElement[float]:
    return cast(func.extract("epoch", moment), Double)


_NOW, _BEGAN = _seconds(func.clock_timestamp()), _seconds(func.transaction_timestamp())
# Waiting for our turn to write may have taken long, and the others were kept from renewing just as long.
_IS_EXPIRED = workers.c.expires_at < _BEGAN
_IS_OURS = workers.c.id == bindparam("worker_id")
_ALL = select(_IS_EXPIRED, *(workers.c[name] for name in Worker._fields))
_RENEW = update(workers).where(_IS_OURS).values(expires_at=_NOW + bindparam("lease", type_=Double))
_IS_WORK_LEFT = select(exists().where(workers.c.is_busy) | exists(inbox) | exists().where(hosts.c.worker.is_(None)))
_COUNT = select(hosts.c.worker, func.count()).group_by(hosts.c.worker)
_RESERVE = text("""
    UPDATE workers SET reserved = greatest(CAST(:out AS bigint), least(CAST(:most AS bigint), (
        SELECT ceil((CAST(:left AS bigint) - coalesce(sum(reserved), 0)) / (count(*) + 1)) FROM workers WHERE id <> :id
    ))) WHERE id = :id RETURNING reserved""")
# Without the first test, it would wait for whoever is changing a host's row.
_REGISTER = """
    INSERT INTO hosts (host, backoff_until) SELECT name, 0 FROM {} AS found(name)
    WHERE NOT EXISTS (SELECT FROM hosts WHERE host = name) ORDER BY name ON CONFLICT DO NOTHING RETURNING host"""
_REGISTER_NAMED = text(_REGISTER.format("unnest(CAST(:names AS text[]))"))
_REGISTER_FETCHED = text(_REGISTER.format("(SELECT DISTINCT host FROM queue WHERE state <> 'queued')"))


class WorkerQueries(Queries):
    def add(self, run: int, lease: float, worker: int | None = None) -> int:
        row = insert(workers).values(run=run, expires_at=_NOW + lease, is_busy=True, reserved=0, best="{}")
        row = row if worker is None else row.values(id=worker)
        added: int = self.connection.execute(row.returning(workers.c.id)).scalar_one()
        return added

    def hold(self, worker: int, lease: float) -> bool:
        """Renew its lease, which nobody can then end during this transaction. False if somebody has."""
        return bool(self.connection.execute(_RENEW, {"worker_id": worker, "lease": lease}).rowcount)

    def renew(self, worker: int, lease: float, is_busy: bool, best: str) -> None:
        self.connection.execute(_RENEW, {"worker_id": worker, "lease": lease, "is_busy": is_busy, "best": best})

    def extend_leases(self) -> None:
        """By as long as this transaction has kept the others from renewing them."""
        self.connection.execute(update(workers).values(expires_at=workers.c.expires_at + (_NOW - _BEGAN)))

    def reserve(self, worker: int, out: int, most: int, left: int) -> int:
        """Set aside its share of the pages that are left and not set aside. Hold the run's row for this."""
        values = {"id": worker, "out": out, "most": most, "left": left}
        return int(self.connection.execute(_RESERVE, values).scalar_one())

    def remove(self, worker: int) -> None:
        self.connection.execute(update(hosts).where(hosts.c.worker == worker).values(worker=None))
        self.connection.execute(delete(workers).where(workers.c.id == worker))

    def drop_expired(self) -> list[Worker]:
        """Return those that are left. One that is writing just now is alive."""
        rows = self.connection.execute(_ALL).all()
        idle = select(workers.c.id).where(_IS_EXPIRED).with_for_update(skip_locked=True)
        dropped = self.connection.scalars(idle).all() if any(row[0] for row in rows) else ()
        for worker in dropped:
            self.remove(worker)
        return [Worker(*row[1:]) for row in rows if row.id not in dropped]

    def any_is_alive(self) -> bool:
        return self.connection.scalar(select(workers.c.id).where(~_IS_EXPIRED).limit(1)) is not None

    def is_work_left(self) -> bool:
        """Whether a worker is busy, a letter is unread, or a host has no worker. One statement, so one moment."""
        return bool(self.connection.scalar(_IS_WORK_LEFT))

    def take_turn(self, name: str, waits: bool = False) -> bool:
        return postgres.take_turn(self.connection, name, waits)

    def lock_titles(self, title_keys: Collection[int]) -> None:
        """Two copies of a page that are committed side by side would not see each other."""
        postgres.lock_numbers(self.connection, title_keys)

    def register(self, names: Collection[str]) -> bool:
        """Return whether any of these hosts is new."""
        return bool(names and self.connection.execute(_REGISTER_NAMED, {"names": list(names)}).all())

    def register_fetched(self) -> None:
        """Their retries and revisits need an owner too."""
        self.connection.execute(_REGISTER_FETCHED)

    def count_hosts(self) -> dict[int | None, int]:
        return {row[0]: row[1] for row in self.connection.execute(_COUNT)}

    def claim(self, worker: int, count: int) -> dict[str, float]:
        """Take hosts that have no worker, and return when the rest of each ends."""
        free = select(hosts.c.host).where(hosts.c.worker.is_(None)).limit(count).with_for_update(skip_locked=True)
        taken = update(hosts).where(hosts.c.host.in_(select(free.cte().prefix_with("MATERIALIZED"))))
        rows = self.connection.execute(taken.values(worker=worker).returning(hosts.c.host, hosts.c.backoff_until))
        return {row[0]: row[1] for row in rows}

    def hosts_of(self, worker: int) -> dict[str, float]:
        query = select(hosts.c.host, hosts.c.backoff_until).where(hosts.c.worker == worker)
        return {row[0]: row[1] for row in self.connection.execute(query)}

    def release(self, names: Collection[str]) -> None:
        if names:
            self.connection.execute(update(hosts).where(hosts.c.host.in_(names)).values(worker=None))
