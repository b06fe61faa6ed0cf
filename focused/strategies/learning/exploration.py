"""Where to look when no link looks like the topic, and where to stop looking."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from focused.records.page import Verdict
from focused.records.reason import Message
from focused.records.terms import Arrays, Floats
from focused.strategies import Evidence

_NEW_SECTION = 0.1  # for a host's top folders; a bonus for every folder finds no more
_HUB = 0.07
_SURE = 0.8


class Exploration:
    def __init__(self, patience: int) -> None:
        self._patience = patience
        self._sections: Floats = np.empty(0)  # one for each recent fetch, in order of value
        self._barren: Floats = np.empty(0)
        self._lost = 0.0

    def fit(self, fetched: Evidence, verdicts: Sequence[Verdict]) -> None:
        self._sections = np.sort(fetched["section"])
        self._lost = 1 / (1 + sum(verdict.score > _SURE for verdict in verdicts))
        fruitful = fetched["host"][[verdict.relevant for verdict in verdicts]]
        # Until the topic is found there is nowhere better to go.
        if self._patience and (len(fruitful) or fetched["relevant"].any()):
            hosts, pages = np.unique(fetched["host"], return_counts=True)
            self._barren = np.setdiff1d(np.union1d(self._barren, hosts[pages >= self._patience]), fruitful)

    def bonuses(self, evidence: Evidence) -> dict[str, Floats]:
        sections = evidence["section"]
        tries = np.searchsorted(self._sections, sections, "right") - np.searchsorted(self._sections, sections)
        hub = np.log1p(evidence["links"] - evidence["relevant"])
        return {
            Message("this part of the site is little tried"): _NEW_SECTION / np.sqrt(1 + tries),
            Message("much-linked pages may lead to the topic"): _HUB * self._lost * hub,
        }

    def is_given_up(self, evidence: Evidence) -> NDArray[np.bool_]:
        """A link from a relevant page is still followed, and may redeem its host."""
        return np.asarray(np.isin(evidence["host"], self._barren) & (evidence["relevant"] == 0))

    def state(self) -> Arrays:
        return {"sections": self._sections, "barren": self._barren, "lost": np.array(self._lost)}

    def restore(self, state: Arrays) -> None:
        self._sections, self._barren = np.asarray(state["sections"]), np.asarray(state["barren"])
        self._lost = float(state["lost"])
