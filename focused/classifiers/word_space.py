"""Pages as unit vectors over the words that a crawl has met, so that a fit never touches all the hashes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from focused.language.vectors import row_sums
from focused.records.terms import DIMENSIONS, Arrays, Floats, TermIds

# Added to a page's squared length, or one mention would make a very short page look like a treatise.
_PADDING = 100.0


@dataclass(frozen=True, slots=True)
class Vectors:
    plain: csr_array  # by counts alone, which mean the same in any crawl
    weighted: csr_array  # TF-IDF


class WordSpace:
    """Column 0 stands for every word that is not known."""

    def __init__(self, ids: TermIds, idf: Floats) -> None:
        self.ids, self.idf = ids, idf.astype(np.float32)
        self.columns = np.zeros(DIMENSIONS, np.int32)
        self.columns[ids] = np.arange(1, len(ids) + 1)

    @classmethod
    def of(cls, pages: csr_array, keywords: TermIds) -> Self:
        is_known = np.zeros(DIMENSIONS, bool)
        is_known[pages.indices] = is_known[keywords] = True
        space = cls(np.flatnonzero(is_known).astype(np.uint32), np.empty(0))
        pages_with = np.bincount(space.columns.take(pages.indices), minlength=len(space.ids) + 1)
        idf = np.log((pages.shape[0] + 10) / (pages_with + 5)) + 0.25
        # A word that only a page or two have can tell nothing about others.
        space.idf = (idf * (pages_with + 1) / (pages_with + 3)).astype(np.float32)
        return space

    @classmethod
    def restored(cls, state: Arrays) -> Self:
        return cls(np.asarray(state["ids"], np.uint32), np.asarray(state["idf"]))

    def state(self) -> Arrays:
        return {"ids": self.ids, "idf": self.idf}

    def vectors(self, rows: csr_array, padding: float = _PADDING) -> Vectors:
        columns = self.columns.take(rows.indices)

        def unit_rows(values: Floats, padding: float) -> csr_array:
            lengths = np.sqrt(row_sums(rows, values * values) + padding).astype(np.float32)
            values = values / np.repeat(lengths, np.diff(rows.indptr))
            return csr_array((values, columns, rows.indptr), shape=(rows.shape[0], len(self.idf)))

        return Vectors(unit_rows(rows.data, padding), unit_rows(rows.data * self.idf.take(columns), 1e-9))

    def phrases(self, phrases: list[TermIds]) -> Floats:
        """A vector in which each phrase has a length of 1."""
        vector = np.zeros(len(self.idf), np.float32)
        for ids in phrases:
            vector[self.columns[ids]] += 1 / np.sqrt(max(len(ids), 1))
        return np.asarray(vector)


def unit(vector: Floats, least_length: float = 1e-9) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), least_length)
