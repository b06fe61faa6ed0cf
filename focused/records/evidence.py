"""What is known about URLs that are not fetched yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from focused.records.priority import Priority, Tier
from focused.records.terms import Floats


class EvidenceRow(NamedTuple):
    """One URL's standing with one topic, as stored."""

    key: int
    host: str
    score: float
    bonus: float  # see records.priority
    waiting: bool
    data: bytes  # packed by Layout; empty if nothing links here
    tier: int = Tier.LINK

    @property
    def priority(self) -> Priority:
        return Priority(self.tier, self.score)


@dataclass(frozen=True, slots=True)
class Layout:
    """The names of a strategy's evidence. Sums and maxima merge in any order, so any worker may add to them."""

    sums: tuple[str, ...] = ()
    maxima: tuple[str, ...] = ()
    max_terms: int = 0  # how many hashed words to keep for a URL; the first to arrive stay

    @property
    def names(self) -> tuple[str, ...]:
        return self.sums + self.maxima

    def blank(self, size: int) -> "Evidence":
        values = np.zeros((size, len(self.names)))
        values[:, len(self.sums) :] = -np.inf
        return Evidence(self, values, [b""] * size)

    def build(self, size: int, terms: list[bytes] | None = None, **columns: Floats | float) -> "Evidence":
        """Evidence for `size` links, from one array or number for each name."""
        if columns.keys() != set(self.names):
            raise ValueError(f"evidence needs the columns {sorted(self.names)}, not {sorted(columns)}")
        values = np.empty((size, len(self.names)))
        for index, name in enumerate(self.names):
            values[:, index] = columns[name]
        return Evidence(self, values, terms or [b""] * size)

    def unpack(self, rows: Sequence[bytes]) -> "Evidence":
        blank = self.blank(1).pack()[0]
        width = len(blank)
        numbers = b"".join([row[:width] or blank for row in rows])
        values = np.frombuffer(numbers, "<f8").reshape(len(rows), len(self.names)).copy()
        return Evidence(self, values, [row[width:] for row in rows])


@dataclass(frozen=True, slots=True)
class Evidence:
    """A row for each URL. A maximum over no links is minus infinity. `terms` are packed 32-bit word ids."""

    layout: Layout
    values: Floats
    terms: list[bytes]

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.layout.names.index(name)]

    def take(self, rows: Sequence[int]) -> Self:
        return type(self)(self.layout, self.values[list(rows)], [self.terms[row] for row in rows])

    def merge(self, rows: Sequence[int], more: "Evidence") -> None:
        """Add the evidence in more[i] to self[rows[i]]."""
        split, limit = len(self.layout.sums), 4 * self.layout.max_terms
        index = np.asarray(rows, dtype=np.int64)
        np.add.at(self.values[:, :split], index, more.values[:, :split])
        np.maximum.at(self.values[:, split:], index, more.values[:, split:])
        if limit:
            for row, terms in zip(rows, more.terms, strict=True):
                self.terms[row] = (self.terms[row] + terms)[:limit]

    def pack(self) -> list[bytes]:
        numbers, width = self.values.astype("<f8").tobytes(), 8 * len(self.layout.names)
        return [numbers[row * width : (row + 1) * width] + terms for row, terms in enumerate(self.terms)]


class Place(NamedTuple):
    """How far a pass over a topic's queue has come. The backlog comes last."""

    in_backlog: bool
    position: int


class Batch(NamedTuple):
    """Some of a topic's queue."""

    rows: list[EvidenceRow]
    urls: list[str]
    depths: list[int]
    positions: list[int]  # in their table
    in_backlog: bool = False

    @property
    def end(self) -> Place:
        return Place(self.in_backlog, self.positions[-1])
