"""Text as hashed words."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 1 << 20
FIELDS = ("text", "title", "lead")

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
TermIds = NDArray[np.uint32]
Meanings = NDArray[np.float32]  # from an embedding model
Arrays = dict[str, NDArray[np.generic]]


@dataclass(frozen=True, slots=True)
class Terms:
    """A page as a bag of words: distinct ids in order, and a column of counts for each of FIELDS."""

    ids: TermIds
    counts: NDArray[np.uint16]
    meaning: Meanings = field(default_factory=lambda: np.empty(0, np.float32))  # empty without an embedding model

    def to_bytes(self) -> bytes:
        parts = (self.ids.astype("<u4"), self.counts.astype("<u2"), self.meaning.astype("<f2"))
        return len(self.ids).to_bytes(4, "little") + b"".join(part.tobytes() for part in parts)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        size = int.from_bytes(data[:4], "little")
        counts = np.frombuffer(data, "<u2", size * len(FIELDS), 4 + 4 * size).reshape(size, len(FIELDS))
        meaning = np.frombuffer(data, "<f2", offset=4 + 4 * size + counts.nbytes)
        return cls(np.frombuffer(data, "<u4", size, 4), counts, meaning.astype(np.float32))


@dataclass(frozen=True, slots=True)
class TermRuns:
    """Several texts end to end: text i is ids[bounds[i] : bounds[i + 1]]."""

    ids: TermIds
    bounds: Ints
