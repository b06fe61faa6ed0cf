"""What words mean, from a table that ships with the package. A text means the sum of its words."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from focused.language.segmenter import Segmenter, term_check, term_id
from focused.language.vectors import run_matrix
from focused.records.shipped import load_arrays
from focused.records.terms import DIMENSIONS, Ints, Meanings, TermRuns


class WordVectors:
    """Chinese and English in one space. A common word's vector is short, and an unknown word's is zero."""

    def __init__(self) -> None:
        arrays = load_arrays("words")
        ids, self._steps, scales = arrays["ids"], arrays["steps"], arrays["scales"]
        self._checks = arrays["checks"]
        self.size: int = self._steps.shape[1]
        self._rows = np.full(DIMENSIONS, len(ids), np.int32)
        self._rows[ids] = np.arange(len(ids))
        self._scales = np.append(scales, 0).astype(np.float32)

    def of_rows(self, rows: csr_array) -> Meanings:
        """A unit vector for each row of weighted term ids; zeros where no word is known."""
        found = self._rows.take(rows.indices)
        used, columns = _distinct(found, len(self._scales))
        weights = (rows.data * self._scales.take(found)).astype(np.float32)
        compact = csr_array((weights, columns, rows.indptr), shape=(rows.shape[0], len(used)))
        sums = compact @ self._steps.take(used, axis=0, mode="clip").astype(np.float32)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9), np.float32)

    def of_phrases(self, phrases: Sequence[str]) -> Meanings:
        """Their mean, as a unit vector. Each is cut into the words that the table knows, and counts the same."""
        known = [[term_id(term) for term in _plain_segmenter().terms(each) if self._knows(term)] for each in phrases]
        runs = TermRuns(np.array([*chain(*known)], np.uint32), np.cumsum([0, *map(len, known)]))
        total = self.of_rows(run_matrix(runs)).sum(axis=0)
        return np.asarray(total / max(float(np.linalg.norm(total)), 1e-9), np.float32)

    def _knows(self, term: str) -> bool:
        """One unknown word in eight has the id of a known one. In a page that is noise, but not in a topic's name."""
        row = self._rows[term_id(term)]
        return bool(row < len(self._checks) and self._checks[row] == term_check(term))


def _distinct(values: Ints, size: int) -> tuple[np.ndarray, np.ndarray]:
    """As `np.unique` with its inverse, without the sort."""
    is_used, places = np.zeros(size, bool), np.empty(size, np.int32)
    is_used[values] = True
    used = np.flatnonzero(is_used)
    places[used] = np.arange(len(used))
    return used, places.take(values)


@cache
def _plain_segmenter() -> Segmenter:
    return Segmenter()


@cache
def word_vectors() -> WordVectors:
    return WordVectors()
