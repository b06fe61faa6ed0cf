"""What this crawl's own fetches say of a link: ridge regression on what fixed weights get wrong."""

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import LinearOperator, cg

from focused.records.terms import Arrays, Floats
from focused.strategies.learning.features import DENSE, SLOTS, Features
from focused.strategies.learning.link_features import FeatureKind

_PENALTY = 2.0
_STEPS, _TOLERANCE = 40, 0.01
# A column for the page's own verdict, and one for what it leads to.
_START = np.array([(weight, 0.0) for _, weight in DENSE.values()])


class Regression:
    COLUMNS = 6  # that `predict` gives

    def __init__(self) -> None:
        self._weights = _START
        self._sparse_weights = np.zeros((2, SLOTS), np.float32)

    def fit(self, features: Features, rewards: Floats, leads: Floats) -> None:
        slots, columns = np.unique(features.slots, return_inverse=True)
        sparse = csr_array((features.values, (features.rows, columns)), shape=(len(rewards), len(slots)))
        matrix = hstack([csr_array(features.dense), sparse], format="csr")
        errors = np.column_stack([rewards, leads]) - features.dense @ _START
        learned = np.column_stack([_ridge(matrix, error) for error in errors.T])
        self.restore({"weights": _START + learned[: len(DENSE)], "slots": slots, "of_slots": learned[len(DENSE) :].T})

    def predict(self, features: Features) -> Floats:
        """For the verdict, then for what it leads to: the shares of the dense features, of places and of words."""
        size, dense = len(features.dense), features.dense @ self._weights
        columns = []
        for target, weights in enumerate(self._sparse_weights):
            shares = features.values * weights.take(features.slots)
            by_kind = np.bincount(features.groups, shares, size * len(FeatureKind)).reshape(size, len(FeatureKind))
            columns += [dense[:, target], *np.add.reduceat(by_kind, [0, FeatureKind.ANCHOR], axis=1).T]
        return np.column_stack(columns)

    def state(self) -> Arrays:
        slots = np.flatnonzero(self._sparse_weights[0])
        return {"weights": self._weights, "slots": slots.astype(np.int32), "of_slots": self._sparse_weights[:, slots]}

    def restore(self, state: Arrays) -> None:
        self._weights = np.asarray(state["weights"], np.float64)
        self._sparse_weights.fill(0)
        self._sparse_weights[:, np.asarray(state["slots"], np.int64)] = state["of_slots"]


def _ridge(rows: csr_array, targets: Floats) -> Floats:
    """Solves the dual problem, which has one unknown for each row. scikit-learn takes too long to import."""
    columns = rows.T
    kernel = LinearOperator((len(targets),) * 2, lambda dual: rows @ (columns @ dual) + _PENALTY * dual, dtype=float)
    return np.asarray(columns @ cg(kernel, targets, rtol=_TOLERANCE, maxiter=_STEPS)[0])
