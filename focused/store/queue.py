"""The queue, which is also the set of requests seen."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import ColumnElement, delete, func, literal_column, or_, select, true

from focused.records.entry import Entry, Kind, State
from focused.records.reason import TEXT, Reason
from focused.store.backlog import BacklogQueries
from focused.store.schema import evidence, passed_links, queue
from focused.store.sql import KEYS, Queries, entry_rows, upsert
from focused.store.workers import owned_by

_MOST_LOGINS = 20
_BY_KEY = select(queue).where(queue.c.key.in_(KEYS))
# Spelled as in the partial index, or SQLite would not use it.
NOT_QUEUED = queue.c.state != literal_column("'queued'")


def handled_by(spider: str | ColumnElement[str]) -> ColumnElement[bool]:
    return or_(queue.c.spider.is_(None), queue.c.spider == spider)


class QueueQueries(Queries):
    def entries(self, keys: Iterable[int]) -> dict[int, Entry]:
        wanted = set(keys)
        found = {row[0]: Entry(*row) for row in self._with_keys(_BY_KEY, wanted)}
        return found | BacklogQueries(self.connection).entries(wanted - found.keys())

    def entry(self, key: int) -> Entry | None:
        return self.entries([key]).get(key)

    def destination(self, key: int) -> int:
        """The key at the end of the redirects that start at this one."""
        seen = {key}
        while (entry := self.entry(key)) and entry.redirect_to is not None and entry.redirect_to not in seen:
            seen.add(key := entry.redirect_to)
        return key

    def add(self, entries: Iterable[Entry]) -> None:
        """Add those that are new."""
        self._write(entries, update="")

    def save(self, entries: Iterable[Entry]) -> None:
        self._write(entries, update=None)

    def _write(self, entries: Iterable[Entry], update: str | None) -> None:
        rows = entry_rows(entries)
        BacklogQueries(self.connection).promote([row[0] for row in rows])
        upsert(self.connection, queue, rows, update)

    def drop_unfetched(self, keys: Collection[int]) -> None:
        """As if they had never been seen."""
        BacklogQueries(self.connection).promote(keys)
        is_unfetched = queue.c.state.not_in([State.DONE, State.REDIRECTED]) & (queue.c.kind != Kind.REVISIT)
        dropped = delete(queue).where(queue.c.key.in_(list(keys)), is_unfetched).returning(queue.c.key)
        self.connection.execute(delete(evidence).where(evidence.c.key.in_(list(self.connection.scalars(dropped)))))

    def in_state(
        self, state: State, spider: str, due_by: float | None, after: int | None, limit: int, worker: int | None = None
    ) -> list[Entry]:
        """A batch of entries that have left the queue, in the order of their keys."""
        query = select(queue).where(
            NOT_QUEUED, queue.c.state == state, handled_by(spider), owned_by(queue.c.host, worker)
        )
        query = query.where(true() if due_by is None else queue.c.due_at <= due_by)
        query = query.where(true() if after is None else queue.c.key + 0 > after)
        return [Entry(*row) for row in self.connection.execute(query.order_by(queue.c.key + 0).limit(limit))]

    def with_reason(self, state: State, reasons: Collection[Reason]) -> list[Entry]:
        query = select(queue).where(NOT_QUEUED, queue.c.state == state, queue.c.reason.in_(reasons))
        return [Entry(*row) for row in self.connection.execute(query)]

    def sent_with_a_password(self, spider: str) -> list[Entry]:
        """The spider's requests that were answered, and whose bodies were kept out of the store."""
        is_login = queue.c.request.like('%"groups": ["body"%') & queue.c.state.in_([State.DONE, State.REDIRECTED])
        query = select(queue).where(NOT_QUEUED, queue.c.spider == spider, is_login, queue.c.redirects == 0)
        return [Entry(*row) for row in self.connection.execute(query.limit(_MOST_LOGINS))]

    def next_due(self, state: State, spider: str, worker: int | None) -> float | None:
        query = select(func.min(queue.c.due_at)).where(NOT_QUEUED, queue.c.state == state, handled_by(spider))
        due: float | None = self.connection.scalar(query.where(owned_by(queue.c.host, worker)))
        return due

    def count_by_state(self) -> dict[str, int]:
        query = select(queue.c.state, func.count()).where(NOT_QUEUED).group_by(queue.c.state)
        counts: dict[str, int] = {row[0]: row[1] for row in self.connection.execute(query)}
        total = self.connection.execute(select(func.count()).select_from(queue)).scalar_one()
        total += BacklogQueries(self.connection).count()
        return dict.fromkeys(State, 0) | counts | {State.QUEUED: total - sum(counts.values())}

    def count_by_reason(self, state: State) -> dict[Reason, int]:
        query = select(queue.c.reason, func.count()).where(NOT_QUEUED, queue.c.state == state)
        rows = self.connection.execute(query.group_by(queue.c.reason).order_by(func.count().desc()))
        return {row[0] or TEXT("unknown"): row[1] for row in rows}

    def count_passed_links(self, counts: Mapping[Reason, int]) -> None:
        update = '"count" = passed_links."count" + excluded."count"'
        upsert(self.connection, passed_links, sorted(counts.items(), key=lambda each: each[0].dump()), update)

    def passed_links(self) -> dict[Reason, int]:
        query = select(passed_links).order_by(passed_links.c["count"].desc())
        return {row[0]: row[1] for row in self.connection.execute(query)}
