"""Topics: their definitions, their examples, what was learned about them and what the user asks for."""

import io
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import delete, insert, select, update

from focused.records.errors import FocusedError
from focused.records.packing import zstd
from focused.records.page import Example
from focused.records.reason import Message
from focused.records.terms import Arrays
from focused.store.schema import commands, examples, meta, states, topic_layers, topics
from focused.store.sql import Queries, upsert

RENEWAL = "renewal"  # the part of a topic's state that says how far its verdicts have followed its classifier
_REVISIONS = select(states.c.topic, states.c.part, states.c.revision)


class StoredTopic(NamedTuple):
    name: str
    definition: str
    dictionary: str
    reviewed: str | None


@dataclass(frozen=True, slots=True)
class LearnedState:
    revision: int
    pages: int
    arrays: Arrays


class SteeringCommand(NamedTuple):
    topic: str | None
    verb: str
    value: str


class TopicQueries(Queries):
    def all(self) -> list[StoredTopic]:
        return [StoredTopic(*row) for row in self.connection.execute(select(topics).order_by(topics.c.name))]

    def names(self, only: str | None = None) -> list[str]:
        """Every topic's name, or the one that the user asked for."""
        names = list(self.connection.scalars(select(topics.c.name).order_by(topics.c.name)))
        if only is not None and only not in names:
            raise FocusedError(Message("the store has no topic {}; it has {}", repr(only), ", ".join(names) or "none"))
        return names if only is None else [only]

    def save(self, name: str, definition: str, dictionary: str) -> None:
        changes = "definition = excluded.definition, dictionary = excluded.dictionary"
        upsert(self.connection, topics, [(name, definition, dictionary, None)], changes)

    def layers(self, name: str) -> str | None:
        """None for a topic that has not been edited since format 1."""
        layers: str | None = self.connection.scalar(select(topic_layers.c.layers).where(topic_layers.c.topic == name))
        return layers

    def save_layers(self, name: str, layers: str) -> None:
        upsert(self.connection, topic_layers, [(name, layers)])

    def title(self) -> str | None:
        """What the user has renamed the whole crawl to."""
        title: str | None = self.connection.scalar(select(meta.c.value).where(meta.c.name == "title"))
        return title

    def save_title(self, title: str) -> None:
        upsert(self.connection, meta, [("title", title)])

    def forget_reviews(self) -> None:
        self.connection.execute(update(topics).values(reviewed=None))

    def mark_reviewed(self, name: str, digest: str) -> None:
        self.connection.execute(update(topics).where(topics.c.name == name).values(reviewed=digest))

    def examples(self, topic: str) -> list[Example]:
        query = select(examples).where(examples.c.topic == topic).order_by(examples.c.source)
        return [Example(*row[1:]) for row in self.connection.execute(query)]

    def save_examples(self, topic: str, pages: Iterable[Example]) -> None:
        upsert(self.connection, examples, [(topic, *astuple(example)) for example in pages])

    def drop_examples(self, topic: str, sources: Iterable[str]) -> None:
        self.connection.execute(delete(examples).where(examples.c.topic == topic, examples.c.source.in_(list(sources))))

    def state(self, topic: str, part: str) -> LearnedState | None:
        row = self.connection.execute(select(states).where(states.c.topic == topic, states.c.part == part)).first()
        if row is None:
            return None
        with np.load(io.BytesIO(zstd.decompress(row.arrays)), allow_pickle=False) as arrays:
            return LearnedState(row.revision, row.pages, dict(arrays))

    def progress(self, topic: str, part: str) -> LearnedState | None:
        """The state without its arrays."""
        query = select(states.c.revision, states.c.pages).where(states.c.topic == topic, states.c.part == part)
        row = self.connection.execute(query).first()
        return LearnedState(row.revision, row.pages, {}) if row else None

    def revisions(self) -> dict[tuple[str, str], int]:
        """By topic and part."""
        return {(row[0], row[1]): row[2] for row in self.connection.execute(_REVISIONS)}

    def drop_state(self, topic: str, part: str) -> None:
        self.connection.execute(delete(states).where(states.c.topic == topic, states.c.part == part))

    def save_state(self, topic: str, part: str, state: LearnedState) -> None:
        packed = io.BytesIO()
        arrays: dict[str, Any] = state.arrays
        np.savez(packed, allow_pickle=False, **arrays)
        row = (topic, part, state.revision, state.pages, zstd.compress(packed.getvalue(), 1))
        upsert(self.connection, states, [row])

    def send(self, command: SteeringCommand) -> None:
        """Leave a command for the crawl that is running, or else for the next."""
        self.connection.execute(insert(commands).values(**command._asdict(), applied=False))

    def has_commands(self) -> bool:
        return self.connection.scalar(select(commands.c.id).where(~commands.c.applied).limit(1)) is not None

    def is_learning(self) -> bool:
        """Whether a command waits, or verdicts have yet to follow a classifier."""
        return self.has_commands() or any(part == RENEWAL for _, part in self.revisions())

    def waiting_commands(self) -> list[SteeringCommand]:
        query = select(commands.c.topic, commands.c.verb, commands.c.value).where(~commands.c.applied)
        query = query.order_by(commands.c.id)
        return [SteeringCommand(*row) for row in self.connection.execute(query)]

    def take_commands(self) -> list[SteeringCommand]:
        taken = update(commands).where(~commands.c.applied).values(applied=True).returning(commands)
        return [
            SteeringCommand(row.topic, row.verb, row.value) for row in sorted(self.connection.execute(taken), key=tuple)
        ]
