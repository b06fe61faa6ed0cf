"""The arms of a bandit: each place that links share, such as a DOM path or a URL's shape, with how its fetches paid."""

import numpy as np
from scipy.sparse import csr_array

from focused.records.terms import Arrays, Floats
from focused.strategies import Evidence
from focused.strategies.learning.features import SLOTS, Features
from focused.strategies.learning.link_features import KIND_SHIFT, FeatureKind

ARM_KINDS = [kind for kind in FeatureKind if kind < FeatureKind.ANCHOR]
MEASURES = ("tries", "lists", "rewards", "revealed", "revealed_worth")
# A place runs dry as its pages come to be known, so each of its fetches counts this much less than the next.
_FADING = 0.75


class Arms:
    def __init__(self) -> None:
        self._rows = np.zeros(SLOTS, np.int32)  # row 0 stands for a place that was never tried
        self._slots = np.empty(0, np.int64)
        self._table: Floats = np.zeros((1, len(MEASURES)))

    def fit(self, features: Features, fetched: Evidence, rewards: Floats) -> None:
        """The pages are in the order of their fetches."""
        is_place = features.sparse >> KIND_SHIFT < len(ARM_KINDS)
        pulls = np.unique(features.slots[is_place] * len(rewards) + features.rows[is_place])
        slots, arms, tries = np.unique(pulls // len(rewards), return_inverse=True, return_counts=True)
        pages = pulls % len(rewards)
        recency = _FADING ** (np.cumsum(tries)[arms] - 1 - np.arange(len(pulls)))

        def mean(values: Floats, weights: Floats) -> Floats:
            """One more try that brought nothing keeps a single fetch from deciding."""
            return np.asarray(np.bincount(arms, weights * values[pages]) / (np.bincount(arms, weights) + 0.5))

        lists, revealed, worth = (fetched[name].clip(min=0) for name in ("was_list", "revealed", "revealed_worth"))
        # Articles tell how much of the place is on the topic. Where there are lists, they tell what lists reveal.
        of_lists = recency * (lists[pages] + 0.2)
        table = [
            np.log1p(tries) / 3,
            mean(lists, np.ones(len(pulls))),
            mean(rewards, 1 - 0.9 * lists[pages]),
            mean(np.log1p(revealed) / 3, of_lists),
            mean(np.log1p(worth), of_lists),
        ]
        self.restore({"arms": slots, "of_arms": np.column_stack(table)})

    def look_up(self, features: Features) -> Floats:
        """For each URL, each of MEASURES for each of ARM_KINDS. Where it has several places of a kind, their mean."""
        size, kinds = len(features.dense), len(FeatureKind)
        is_place = features.sparse >> KIND_SHIFT < len(ARM_KINDS)
        groups, rows = features.groups[is_place], self._rows.take(features.slots[is_place])
        shares = 1 / np.bincount(groups)[groups]
        means = csr_array((shares, (groups, rows)), shape=(size * kinds, len(self._table))) @ self._table
        return np.asarray(means.reshape(size, kinds * len(MEASURES))[:, : len(ARM_KINDS) * len(MEASURES)])

    @staticmethod
    def column(kind: FeatureKind, measure: str) -> int:
        """In what `look_up` gives."""
        return len(MEASURES) * ARM_KINDS.index(kind) + MEASURES.index(measure)

    def state(self) -> Arrays:
        return {"arms": self._slots.astype(np.int32), "of_arms": self._table[1:].astype(np.float32)}

    def restore(self, state: Arrays) -> None:
        self._rows[self._slots] = 0
        self._slots = np.asarray(state["arms"], np.int64)
        self._rows[self._slots] = np.arange(1, len(self._slots) + 1)
        self._table = np.vstack([np.zeros(len(MEASURES)), np.asarray(state["of_arms"], np.float32)])
