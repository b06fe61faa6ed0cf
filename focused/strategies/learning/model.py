"""A linear model of what a link is worth: ridge regression on what the prior weights get wrong."""

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import LinearOperator, cg

from focused.records.terms import Arrays, Floats, Ints, TermIds
from focused.strategies.learning.features import PRIOR, Features

_SLOT_BITS = 19
_PENALTY = 2.0
_STEPS, _TOLERANCE = 40, 0.01


class LinkModel:
    def __init__(self) -> None:
        self._weights = np.array(list(PRIOR.values()))
        self._sparse_weights = np.zeros(1 << _SLOT_BITS, np.float32)

    def fit(self, features: Features, worth: Floats) -> None:
        prior = np.array(list(PRIOR.values()))
        slots, columns = np.unique(_slots(features.sparse), return_inverse=True)
        sparse = csr_array((features.values, (features.rows, columns)), shape=(len(worth), len(slots)))
        matrix = hstack([csr_array(features.dense), sparse], format="csr")
        learned = _ridge(matrix, worth - features.dense @ prior)
        self.restore({"weights": prior + learned[: len(prior)], "slots": slots, "of_slots": learned[len(prior) :]})

    def predict(self, features: Features) -> Floats:
        of_sparse = np.bincount(features.rows, self.sparse_shares(features), len(features.dense))
        return np.asarray(features.dense @ self._weights + of_sparse)

    def dense_shares(self, features: Features) -> Floats:
        return np.asarray(features.dense * self._weights)

    def sparse_shares(self, features: Features) -> Floats:
        return np.asarray(features.values * self._sparse_weights[_slots(features.sparse)])

    def state(self) -> Arrays:
        slots = np.flatnonzero(self._sparse_weights)
        return {"weights": self._weights, "slots": slots.astype(np.int32), "of_slots": self._sparse_weights[slots]}

    def restore(self, state: Arrays) -> None:
        self._weights = np.asarray(state["weights"], np.float64)
        self._sparse_weights.fill(0)
        self._sparse_weights[np.asarray(state["slots"], np.int64)] = state["of_slots"]


def _ridge(rows: csr_array, targets: Floats) -> Floats:
    """Solves the dual problem, which has one unknown for each row. scikit-learn takes too long to import."""
    kernel = LinearOperator((len(targets),) * 2, lambda dual: rows @ (rows.T @ dual) + _PENALTY * dual, dtype=float)
    return np.asarray(rows.T @ cg(kernel, targets, rtol=_TOLERANCE, maxiter=_STEPS)[0])


def _slots(ids: TermIds) -> Ints:
    """Fibonacci hashing, so that a feature's kind counts."""
    return (ids * np.uint32(2654435769) >> (32 - _SLOT_BITS)).astype(np.int64)
