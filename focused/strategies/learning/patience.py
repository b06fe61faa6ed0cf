"""Where to stop looking."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from focused.records.page import Verdict
from focused.records.terms import Arrays, Floats
from focused.strategies import Evidence


class Patience:
    def __init__(self, pages: int) -> None:
        self._pages = pages
        self._barren: Floats = np.empty(0)

    def fit(self, fetched: Evidence, verdicts: Sequence[Verdict]) -> None:
        fruitful = fetched["host"][[verdict.relevant for verdict in verdicts]]
        # Until the topic is found there is nowhere better to go.
        if self._pages and (len(fruitful) or fetched["relevant"].any()):
            hosts, pages = np.unique(fetched["host"], return_counts=True)
            self._barren = np.setdiff1d(np.union1d(self._barren, hosts[pages >= self._pages]), fruitful)

    def is_given_up(self, evidence: Evidence) -> NDArray[np.bool_]:
        """A link from a relevant page is still followed, and may redeem its host."""
        return np.asarray(np.isin(evidence["host"], self._barren) & (evidence["relevant"] == 0))

    def state(self) -> Arrays:
        return {"barren": self._barren}

    def restore(self, state: Arrays) -> None:
        self._barren = np.asarray(state["barren"])
