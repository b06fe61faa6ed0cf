"""A page's marks as terms, so that they are at hand whenever its stored terms are judged again."""

from collections.abc import Sequence

import numpy as np

from focused.language.segmenter import term_id
from focused.records.terms import TermIds, Terms


def mark_ids(marks: Sequence[str]) -> TermIds:
    return np.array([term_id(f"\0{mark}") for mark in marks], np.uint32)  # no word has a NUL


def has_marks(page: Terms, marks: Sequence[str]) -> bool:
    return not marks or all(mark in page.ids for mark in mark_ids(marks))
