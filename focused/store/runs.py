"""Runs: one row each time a crawl is started."""

import json
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from focused.records.reason import Reason
from focused.store.schema import meta, runs
from focused.store.sql import Queries, upsert

HEARTBEAT = 4.0  # a running crawl writes to its run at least this often, in seconds
_ADVANCE = (
    update(runs)
    .where(runs.c.id == bindparam("run"))
    .values(
        fetched=runs.c.fetched + bindparam("more_fetched"),
        relevant=runs.c.relevant + bindparam("more_relevant"),
        seen_at=bindparam("now"),
    )
    .returning(runs.c.fetched, runs.c.relevant)
)
_BY_ID = select(runs).where(runs.c.id == bindparam("run"))


class Run(NamedTuple):
    id: int
    spider: str
    options: str
    started_at: float
    seen_at: float
    stopped_because: Reason | None
    fetched: int
    relevant: int


class RunQueries(Queries):
    def start(self, spider: str, options: str, now: float) -> int:
        self.connection.execute(delete(meta).where(meta.c.name == "order"))
        row = insert(runs).values(spider=spider, options=options, started_at=now, seen_at=now, fetched=0, relevant=0)
        run: int = self.connection.execute(row.returning(runs.c.id)).scalar_one()
        return run

    def advance(self, run: int, fetched: int, relevant: int, now: float) -> tuple[int, int]:
        """Add to the run's pages and relevant pages, and return both totals."""
        values = {"run": run, "more_fetched": fetched, "more_relevant": relevant, "now": now}
        totals = self.connection.execute(_ADVANCE, values).one()
        return totals[0], totals[1]

    def get(self, run: int) -> Run:
        return Run(*self.connection.execute(_BY_ID, {"run": run}).one())

    def stop(self, run: int, reason: Reason, now: float) -> None:
        self.connection.execute(update(runs).where(runs.c.id == run).values(stopped_because=reason, seen_at=now))

    def latest(self) -> Run | None:
        row = self.connection.execute(select(runs).order_by(runs.c.id.desc()).limit(1)).first()
        return Run(*row) if row else None

    def to_go_on_from(self, topic: str | None) -> Run | None:
        """The topic's last. For all topics, the last with a spider that has callbacks of its own."""
        rows = map(Run._make, self.connection.execute(select(runs).order_by(runs.c.id.desc())))
        if topic:
            return next((run for run in rows if topic in json.loads(run.options).get("topics", [topic])), None)
        return next((run for run in rows if not run.spider.endswith(":TopicSpider")), None)

    def order(self) -> str | None:
        """What a run was asked to do that has not begun, as JSON."""
        order: str | None = self.connection.scalar(select(meta.c.value).where(meta.c.name == "order"))
        return order

    def save_order(self, order: str) -> None:
        upsert(self.connection, meta, [("order", order)])

    def first_start(self) -> float:
        return self.connection.scalar(select(runs.c.started_at).order_by(runs.c.id).limit(1)) or 0.0

    def is_live(self, now: float) -> bool:
        """Whether a crawl is running. One that was killed counts for a few seconds more."""
        run = self.latest()
        return run is not None and run.stopped_because is None and now - run.seen_at < 4 * HEARTBEAT
