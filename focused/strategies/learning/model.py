"""A linear model of what a link is worth: ridge regression on what the prior weights get wrong."""

import numpy as np
from scipy.sparse import csr_array, hstack

from focused.language.regression import ridge
from focused.records.terms import Arrays, Floats, Ints, TermIds
from focused.strategies.learning.features import PRIOR, Features

_SLOT_BITS = 19
_PENALTY = 2.0


class LinkModel:
    def __init__(self) -> None:
        self._weights = np.array(list(PRIOR.values()))
        self._of_marks = np.zeros(1 << _SLOT_BITS, np.float32)

    def fit(self, features: Features, worth: Floats) -> None:
        prior = np.array(list(PRIOR.values()))
        slots, columns = np.unique(_slots(features.marks), return_inverse=True)
        marked = csr_array((features.values, (features.rows, columns)), shape=(len(worth), len(slots)))
        matrix = hstack([csr_array(features.measures), marked], format="csr")
        learned = ridge(matrix, worth - features.measures @ prior, _PENALTY)
        self.restore({"weights": prior + learned[: len(prior)], "slots": slots, "of_slots": learned[len(prior) :]})

    def predict(self, features: Features) -> Floats:
        of_marks = np.bincount(features.rows, self.mark_shares(features), len(features.measures))
        return np.asarray(features.measures @ self._weights + of_marks)

    def measure_shares(self, features: Features) -> Floats:
        return np.asarray(features.measures * self._weights)

    def mark_shares(self, features: Features) -> Floats:
        return np.asarray(features.values * self._of_marks[_slots(features.marks)])

    def state(self) -> Arrays:
        slots = np.flatnonzero(self._of_marks)
        return {"weights": self._weights, "slots": slots.astype(np.int32), "of_slots": self._of_marks[slots]}

    def restore(self, state: Arrays) -> None:
        self._weights = np.asarray(state["weights"], np.float64)
        self._of_marks.fill(0)
        self._of_marks[np.asarray(state["slots"], np.int64)] = state["of_slots"]


def _slots(marks: TermIds) -> Ints:
    """Fibonacci hashing, so that a mark's kind counts."""
    return (marks * np.uint32(2654435769) >> (32 - _SLOT_BITS)).astype(np.int64)
