"""Hashed words as the rows of a sparse matrix."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from focused.records.terms import DIMENSIONS, Floats, Ints, TermIds, TermRuns, Terms

# For the text, the title, the lead and the tags: a page says first what it is about.
FIELD_WEIGHTS = (1.0, 2.0, 1.0, 2.0)
_LOGARITHMS = np.log1p(np.arange(1 << 16, dtype=np.float32))


def page_matrix(
    pages: Sequence[Terms], field_weights: Sequence[float] = FIELD_WEIGHTS, sparse: bool = False
) -> csr_array:
    """A row for each page, with logarithmic counts. Unless `sparse`, it has an entry for each of the page's words."""
    if not pages:
        return csr_array((0, DIMENSIONS))
    counts, ids = np.concatenate([page.counts for page in pages]), np.concatenate([page.ids for page in pages])
    weights, bounds = np.asarray(field_weights, np.float32), np.cumsum([0, *(len(page.ids) for page in pages)])
    # Nearly all words stand only in the text. A row of counts is read as one number, to find the others quickly.
    others = np.flatnonzero(counts.view(np.uint64)[:, 0] & _mask(weights != 0, sparse))
    of_others = _LOGARITHMS.take(counts.take(others, axis=0)) @ weights
    if sparse:
        return _rows(of_others, ids.take(others), np.diff(others.searchsorted(bounds)))
    values = _LOGARITHMS.take(counts[:, 0]) * weights[0]
    values[others] = of_others
    return _rows(values, ids, np.diff(bounds))


def _mask(is_weighed: np.ndarray, with_text: bool) -> np.uint64:
    fields = is_weighed & [with_text, True, True, True]
    return np.uint64((fields * np.uint16(0xFFFF)).astype(np.uint16).view(np.uint64)[0])


def term_matrix(ids: TermIds) -> csr_array:
    """A row for each word by itself."""
    places = np.arange(len(ids))
    return span_matrix(ids, places, places + 1)


def span_matrix(ids: TermIds, starts: Ints, ends: Ints) -> csr_array:
    """A row for each ids[start:end], with a 1 for each word that it has."""
    lengths = ends - starts
    places = np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    matrix = _rows(np.ones(len(places)), ids[places], lengths)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def run_matrix(runs: TermRuns) -> csr_array:
    return span_matrix(runs.ids, runs.bounds[:-1], runs.bounds[1:])


def entry_rows(matrix: csr_array) -> Ints:
    """The row of each of the matrix's entries."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_sums(matrix: csr_array, values: np.ndarray) -> Floats:
    """Add up values that run parallel to the matrix's entries, row by row."""
    found, starts = np.zeros(matrix.shape[0]), matrix.indptr[:-1]
    is_filled = matrix.indptr[1:] > starts
    found[is_filled] = np.add.reduceat(values, starts[is_filled], dtype=np.result_type(values, np.float32))
    return found


def _rows(values: np.ndarray, ids: TermIds, lengths: Sequence[int] | Ints) -> csr_array:
    bounds = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return csr_array((values, ids.astype(np.int32), bounds), shape=(len(lengths), DIMENSIONS))
