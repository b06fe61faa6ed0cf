"""Chakrabarti's focused crawler: a classifier sets the focus, and a distiller finds the hubs."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import NonNegativeInt

from focused.classifiers.trained import Trained
from focused.graph.hits import hits
from focused.graph.link_graph import look_up
from focused.records.terms import Arrays, Floats, Ints
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import Weight, has_grown, known_graph, membership, page_scores

_PRUNED = -1.0


class Distiller(Strategy):
    layout = Layout(maxima=("parent", "expanded"))

    def __init__(self, focus: Literal["soft", "hard"] = "soft", hubs: NonNegativeInt = 10, boost: Weight = 0.2) -> None:
        self.is_hard = focus == "hard"
        self.hubs = hubs
        self.boost = boost
        self._keys: Ints = np.zeros(0, np.int64)
        self._promotions: Floats = np.zeros(0)

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        if not (self.hubs and has_grown(visits)):
            return False
        graph, scores = known_graph(crawl)
        hubs, _ = hits(graph.links, membership(scores, crawl), tolerance=1e-5)
        hubs[np.argsort(-hubs)[self.hubs :]] = 0
        promotions = graph.links.T @ hubs / (hubs.max() or 1.0)
        self._keys, self._promotions = graph.keys[promotions > 0], promotions[promotions > 0].clip(max=1)
        return True

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        expanded = links.from_visits(self._wanted(links.visits, crawl)) if self.is_hard else 1.0
        return self.layout.build(len(links), parent=page_scores(links), expanded=expanded)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        evidence, promotion = candidates.evidence, look_up(self._keys, self._promotions, candidates.keys)
        return np.where(evidence["expanded"] > 0, evidence["parent"].clip(min=0) + self.boost * promotion, _PRUNED)

    def state(self) -> Arrays:
        return {"keys": self._keys, "promotions": self._promotions}

    def restore(self, state: Arrays) -> None:
        self._keys, self._promotions = np.asarray(state["keys"], np.int64), np.asarray(state["promotions"], np.float64)

    def _wanted(self, visits: Sequence[Visit], crawl: CrawlView) -> list[bool]:
        """Hard focus expands the seeds, and the pages whose best class is part of the topic."""
        wanted = np.array([visit.verdict.relevant for visit in visits])
        if isinstance(crawl.classifier, Trained):
            wanted |= crawl.classifier.in_wanted_class([visit.analysis.terms for visit in visits])
        return [bool(is_wanted) or not visit.entry.depth for is_wanted, visit in zip(wanted, visits, strict=True)]
