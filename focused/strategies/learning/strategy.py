"""Judges a URL by all the links to it, and learns from each fetch what such links are worth."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from focused.graph.link_graph import look_up
from focused.records.reason import Message
from focused.records.terms import Arrays, Floats
from focused.strategies import Candidates, CrawlView, Evidence, Links, Strategy, Visit
from focused.strategies.learning import link_features
from focused.strategies.learning.exploration import Exploration
from focused.strategies.learning.features import KIND_NAMES, PRIOR, Features, features_of
from focused.strategies.learning.link_features import KIND_SHIFT, FeatureKind, sparse_ids
from focused.strategies.learning.model import LinkModel

_HISTORY = 2000
# A fit reads the history, so it waits until the crawl has grown by a share of that: its cost a page stays constant.
# A young crawl finds less when it waits for 25%, and no more when it waits for only 3%.
_GROWTH, _LEAST_GROWTH = 0.1, 8
_SETTLED, _SETTLED_GROWTH = 500, 0.25
_FLOOR_WIDTH = 0.1
_DISCOUNT = 0.5  # a page that leads to the topic, against one that is on it


class Learning(Strategy):
    layout = link_features.LAYOUT
    scores_are_proportional = True

    def __init__(self, patience: Annotated[int, Field(ge=0, le=_HISTORY)] = 100) -> None:
        """`patience`: a host is given up after this many pages without a relevant one. 0 never gives up."""
        self._model = LinkModel()
        self._exploration = Exploration(patience)
        self._fitted_on = 0

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        return link_features.observe(links, crawl.classifier)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        evidence = candidates.evidence
        worth = self._model.predict(features_of(evidence)) + sum(self._exploration.bonuses(evidence).values())
        # However poor a link, it stays above 0: the way to the topic may lead through it.
        scores = _FLOOR_WIDTH * np.logaddexp(0, worth / _FLOOR_WIDTH)
        return np.where(self._exploration.is_given_up(evidence), -1.0, scores)

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        growth = _GROWTH if self._fitted_on < _SETTLED else _SETTLED_GROWTH
        if crawl.fetched - self._fitted_on < max(growth * min(self._fitted_on, _HISTORY), _LEAST_GROWTH):
            return False
        return self.relearn(crawl)

    def relearn(self, crawl: CrawlView) -> bool:
        self._fitted_on = crawl.fetched
        fetched, verdicts = crawl.history(_HISTORY)
        if verdicts:
            features, scores = features_of(fetched.evidence), np.array([verdict.score for verdict in verdicts])
            self._model.fit(features, np.maximum(scores, _DISCOUNT * _found_through(fetched.keys, features, scores)))
            self._exploration.fit(fetched.evidence, verdicts)
        return bool(verdicts)

    def explain(self, candidate: Candidates, crawl: CrawlView) -> list[tuple[str, float]]:
        features = features_of(candidate.evidence)
        by_kind = np.bincount(features.sparse >> KIND_SHIFT, self._model.sparse_shares(features), len(FeatureKind))
        shares = dict(zip(PRIOR, self._model.dense_shares(features)[0], strict=True))
        shares |= {name: by_kind[kind] for kind, name in KIND_NAMES.items()}
        shares |= {name: bonus[0] for name, bonus in self._exploration.bonuses(candidate.evidence).items()}
        if self._exploration.is_given_up(candidate.evidence)[0]:
            shares[Message("the host was given up: it had no relevant page")] = -1.0
        reasons = [(name, float(share)) for name, share in shares.items() if abs(share) >= 0.0005]
        return sorted(reasons, key=lambda reason: -abs(reason[1]))

    def state(self) -> Arrays:
        return self._model.state() | self._exploration.state() | {"fitted_on": np.array(self._fitted_on)}

    def restore(self, state: Arrays) -> None:
        self._model.restore(state)
        self._exploration.restore(state)
        self._fitted_on = int(state["fitted_on"])


def _found_through(keys: Sequence[int], features: Features, scores: Floats) -> Floats:
    """For each fetched page, the mean score of those that were fetched by its links."""
    is_parent = features.sparse >> KIND_SHIFT == FeatureKind.PARENT
    parents, places, counts = np.unique(features.sparse[is_parent], return_inverse=True, return_counts=True)
    means = np.bincount(places, scores[features.rows[is_parent]]) / counts
    return look_up(parents.astype(np.int64), means, sparse_ids(FeatureKind.PARENT, keys))
