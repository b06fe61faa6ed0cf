"""Text as hashed words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 1 << 20
FIELDS = ("text", "title", "lead")

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
TermIds = NDArray[np.uint32]
Arrays = dict[str, NDArray[np.generic]]


@dataclass(frozen=True, slots=True)
class Terms:
    """A page as a bag of words: distinct ids in order, and a column of counts for each of FIELDS."""

    ids: TermIds
    counts: NDArray[np.uint16]

    def to_bytes(self) -> bytes:
        return self.ids.astype("<u4").tobytes() + self.counts.astype("<u2").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        size = len(data) // (4 + 2 * len(FIELDS))
        counts = np.frombuffer(data, "<u2", offset=4 * size).reshape(size, len(FIELDS))
        return cls(np.frombuffer(data, "<u4", size), counts)


@dataclass(frozen=True, slots=True)
class TermRuns:
    """Several texts end to end: text i is ids[bounds[i] : bounds[i + 1]]."""

    ids: TermIds
    bounds: Ints
