"""What watching a topic keeps: edits, restless blocks, arrivals, and how far each reader has read."""

import json
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from sqlalchemy import Boolean, Column, Integer, LargeBinary, Table, and_, delete, func, or_, select, update

from focused.records.entry import State
from focused.records.event import Edit
from focused.records.packing import pack_body, unpack_body
from focused.store.queue import NOT_QUEUED
from focused.store.schema import Int64, key_column, metadata, name_column, pages, queue, required, verdicts
from focused.store.sql import KEYS, Queries, upsert
from focused.store.workers import owned_by

# How a version differs from the one before, as compressed JSON. It outlasts the pruning of both.
differences = Table("differences", metadata, key_column("sequence"), required("data", LargeBinary))

# How often a block of a page has changed at two checks in a row.
repeats = Table(
    "repeats",
    metadata,
    name_column("host"),
    key_column("shape"),
    key_column(),
    required("is_routine", Boolean),
    required("count", Integer),
)

# The ways in which a block's figure rose on the last day that it did.
rises = Table("rises", metadata, name_column("host"), key_column("shape"), key_column("rise"), required("day", Integer))

# The URLs that came up on a page which had been read before, each with its Sign.
arrivals = Table("arrivals", metadata, key_column(), required("sign", Integer))

# How far a receiver of messages, or `changes --unseen`, has come in the change sequence.
cursors = Table("cursors", metadata, name_column("name"), Column("sequence", Int64, nullable=False))

_SIGNS = select(arrivals).where(arrivals.c.key.in_(KEYS))
IS_REVISITED = NOT_QUEUED & (queue.c.state != State.DEFERRED) & queue.c.due_at.is_not(None)
_RESTLESS = 3  # repeats of a routine edit, or pages on which other words have rotated


class Sign(IntEnum):
    """That a page is news."""

    NONE = 0
    LIKELY = 1
    SURE = 2


class Difference(NamedTuple):
    edits: list[Edit]
    topics_before: list[str]  # those that the page was relevant to
    topics_after: list[str]


class WatchQueries(Queries):
    def save_difference(self, sequence: int, difference: Difference) -> None:
        upsert(self.connection, differences, [(sequence, pack_body(json.dumps(difference).encode()))])

    def differences(self, sequences: Iterable[int]) -> dict[int, Difference]:
        rows = self._with_keys(select(differences).where(differences.c.sequence.in_(KEYS)), sequences)
        stored = {row[0]: json.loads(unpack_body(row[1])) for row in rows}
        return {at: Difference([Edit(*each) for each in edits], *rest) for at, (edits, *rest) in stored.items()}

    def count_repeats(self, host: str, key: int, shapes: Mapping[int, bool]) -> None:
        rows = [(host, shape, key, is_routine, 1) for shape, is_routine in shapes.items()]
        upsert(self.connection, repeats, rows, '"count" = repeats."count" + 1')

    def count_rise(self, host: str, shape: int, rise: int, day: int) -> int:
        """Note one rise of a figure, and return how many different ones it has had that day."""
        of_shape = (rises.c.host == host) & (rises.c.shape == shape)
        self.connection.execute(delete(rises).where(of_shape, rises.c.day != day))
        upsert(self.connection, rises, [(host, shape, rise, day)], update="")
        return self.connection.execute(select(func.count()).where(of_shape)).scalar_one()

    def mark_restless(self, host: str, key: int, shape: int) -> None:
        upsert(self.connection, repeats, [(host, shape, key, True, _RESTLESS)])

    def restless(self, host: str) -> set[int]:
        """The shapes of the blocks that have been seen to change by themselves."""
        is_usual = and_(repeats.c.is_routine, func.sum(repeats.c["count"]) >= _RESTLESS)
        query = select(repeats.c.shape).where(repeats.c.host == host).group_by(repeats.c.shape, repeats.c.is_routine)
        return set(self.connection.scalars(query.having(or_(is_usual, func.count() >= _RESTLESS))))

    def signs(self, keys: Iterable[int]) -> dict[int, int]:
        return {row[0]: row[1] for row in self._with_keys(_SIGNS, keys)}

    def save_signs(self, signs: Mapping[int, int]) -> None:
        upsert(self.connection, arrivals, sorted((key, int(sign)) for key, sign in signs.items()))

    def cursor(self, name: str) -> int | None:
        found: int | None = self.connection.scalar(select(cursors.c.sequence).where(cursors.c.name == name))
        return found

    def furthest_cursor(self, prefix: str) -> int | None:
        query = select(func.max(cursors.c.sequence)).where(cursors.c.name.startswith(prefix))
        found: int | None = self.connection.scalar(query)
        return found

    def move_cursor(self, name: str, sequence: int) -> None:
        upsert(self.connection, cursors, [(name, sequence)])

    def starts(self) -> set[int]:
        """The stored pages and listings that no link led to."""
        return set(self.connection.scalars(select(queue.c.key).where(IS_REVISITED, queue.c.depth == 0)))

    def parents_of_relevant(self, topics: Collection[str], only_news: bool = False) -> set[int]:
        query = select(queue.c.parent).distinct().join_from(verdicts, queue, queue.c.key == verdicts.c.key)
        query = query.where(verdicts.c.topic.in_(topics), verdicts.c.relevant, queue.c.parent.is_not(None))
        if only_news:
            query = query.join(arrivals, arrivals.c.key == queue.c.key).where(arrivals.c.sign > Sign.NONE)
        return set(self.connection.scalars(query))

    def near_misses(self, topic: str, least: float) -> set[int]:
        query = select(verdicts.c.key).where(verdicts.c.topic == topic, ~verdicts.c.relevant, verdicts.c.score >= least)
        return set(self.connection.scalars(query))

    def make_due_within(
        self, keys: Iterable[int], seconds: float, now: float, if_gone: bool, worker: int | None
    ) -> None:
        """Of their last check. That of a listing is not stored."""
        checked = select(pages.c.checked_at).where(pages.c.key == queue.c.key).scalar_subquery()
        latest = func.coalesce(checked, now) + seconds
        are_late = (
            queue.c.key.in_(KEYS),
            IS_REVISITED if if_gone else queue.c.state == State.DONE,
            queue.c.due_at > latest,
            owned_by(queue.c.host, worker),
        )
        self._update_keys(update(queue).where(*are_late).values(due_at=latest), keys)
