"""Places and anchor words that have brought nothing since their last find. Others then get their turn."""

import numpy as np

from focused.graph.link_graph import look_up
from focused.records.terms import Arrays, Floats
from focused.strategies.learning.features import Features
from focused.strategies.learning.link_features import KIND_SHIFT, FeatureKind

_HALVED_AFTER = {FeatureKind.HOST: 12, FeatureKind.PARENT: 8, FeatureKind.FOLDER: 6, FeatureKind.ANCHOR: 6}  # fetches


class Letdowns:
    def __init__(self) -> None:
        self._ids, self._tries = np.empty(0, np.int64), np.empty(0)

    def fit(self, features: Features, have_paid: Floats) -> None:
        """The pages are in the order of their fetches."""
        counted = np.isin(features.sparse >> KIND_SHIFT, list(_HALVED_AFTER))
        pairs = np.unique(features.sparse[counted].astype(np.int64) * len(have_paid) + features.rows[counted])
        (ids, places), fetches = np.unique(pairs // len(have_paid), return_inverse=True), pairs % len(have_paid)
        last_find = np.full(len(ids), -1)
        np.maximum.at(last_find, places, np.where(have_paid[fetches], fetches, -1))
        tries = np.bincount(places, fetches > last_find[places], len(ids)).astype(float)
        self._ids, self._tries = ids[tries > 0], tries[tries > 0]

    def trust(self, features: Features) -> Floats:
        """For each URL, from 1 down towards 0."""
        doubt, size, kinds = 0.0, len(features.dense), features.sparse >> KIND_SHIFT
        for kind, halved_after in _HALVED_AFTER.items():
            rows, ids = features.rows[kinds == kind], features.sparse[kinds == kind].astype(np.int64)
            tries = np.bincount(rows, look_up(self._ids, self._tries, ids), size)
            doubt += (tries / np.bincount(rows, minlength=size).clip(min=1) / halved_after) ** 2
        return np.asarray(1 / (1 + doubt))

    def state(self) -> Arrays:
        return {"letdowns": self._ids, "of_letdowns": self._tries}

    def restore(self, state: Arrays) -> None:
        self._ids, self._tries = np.asarray(state["letdowns"], np.int64), np.asarray(state["of_letdowns"], float)
