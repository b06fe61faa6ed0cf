"""Text as hashed words."""

from dataclasses import dataclass, field
from struct import Struct
from typing import Self, get_args

import numpy as np
from numpy.typing import NDArray

from focused.records.document import PageType

DIMENSIONS = 1 << 20
FIELDS = ("text", "title", "lead", "tags")
_HEAD = Struct("<IIqB7s")
_PAGE_TYPES: tuple[PageType, ...] = get_args(PageType)

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
TermIds = NDArray[np.uint32]
Meanings = NDArray[np.float32]  # from an embedding model
Arrays = dict[str, NDArray[np.generic]]


@dataclass(frozen=True, slots=True)
class Terms:
    """A page as a classifier sees it: distinct ids of words in order, and a column of counts for each of FIELDS."""

    ids: TermIds
    counts: NDArray[np.uint16]
    meaning: Meanings = field(default_factory=lambda: np.empty(0, np.float32))  # empty without an embedding model
    page_type: PageType = "other"
    language: str = ""
    key: int = 0  # of its URL
    entries: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # the keys of the pages that a list holds

    def to_bytes(self) -> bytes:
        sizes, kind = (len(self.ids), len(self.entries)), _PAGE_TYPES.index(self.page_type)
        arrays = (
            self.entries.astype("<i8"),
            self.ids.astype("<u4"),
            self.counts.astype("<u2"),
            self.meaning.astype("<f2"),
        )
        return _HEAD.pack(*sizes, self.key, kind, self.language.encode()) + b"".join(each.tobytes() for each in arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        size, held, key, kind, language = _HEAD.unpack_from(data)
        entries = np.frombuffer(data, "<i8", held, _HEAD.size)
        ids = np.frombuffer(data, "<u4", size, start := _HEAD.size + entries.nbytes)
        counts = np.frombuffer(data, "<u2", size * len(FIELDS), start := start + ids.nbytes).reshape(size, len(FIELDS))
        meaning = np.frombuffer(data, "<f2", offset=start + counts.nbytes).astype(np.float32)
        return cls(ids, counts, meaning, _PAGE_TYPES[kind], language.rstrip(b"\0").decode(), key, entries)


@dataclass(frozen=True, slots=True)
class TermRuns:
    """Several texts end to end: text i is ids[bounds[i] : bounds[i + 1]]."""

    ids: TermIds
    bounds: Ints
