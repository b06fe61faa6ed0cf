"""A page's words, counted by where they stand."""

import numpy as np

from focused.records.terms import FIELDS, TermIds, Terms

_LEAD_WORDS = 100
_NONE = np.empty(0, np.uint32)


def count_terms(title: TermIds, text: TermIds, tags: TermIds = _NONE) -> Terms:
    # An id has its field in two more bits, so that one sort of plain numbers brings all the counts together.
    marked = np.concatenate([ids << 2 | field for field, ids in enumerate((text, title, text[:_LEAD_WORDS], tags))])
    marked.sort()
    ids, is_first = marked >> 2, np.ones(len(marked), bool)
    is_first[1:] = ids[1:] != ids[:-1]
    distinct = ids.compress(is_first)
    cells = (np.cumsum(is_first) - 1) * len(FIELDS) + (marked & 3)
    counts = np.bincount(cells, minlength=len(distinct) * len(FIELDS)).reshape(-1, len(FIELDS))
    return Terms(distinct, np.minimum(counts, 0xFFFF).astype(np.uint16))
