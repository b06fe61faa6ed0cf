"""PageRank on the known graph orders the queue (Cho; Menczer). The topical surfer keeps to relevant pages."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from focused.graph.link_graph import look_up
from focused.graph.pagerank import pagerank
from focused.records.terms import Arrays, Floats, Ints
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import has_grown, known_graph, likeness, membership, page_scores

# The topical surfer's liking for a link that says nothing of the topic, where one that names it has about 1.
_LEAST_LIKING = 0.1


class PageRank(Strategy):
    """A URL scores the rank that links bring it. Between two computations, new pages pass theirs on by one step."""

    layout = Layout(sums=("passed",), maxima=("liking",))

    def __init__(self, damping: Annotated[float, Field(gt=0, lt=1)] = 0.85, topical: bool = False) -> None:
        self.damping = damping
        self.topical = topical
        self._keys: Ints = np.zeros(0, np.int64)
        self._received: Floats = np.zeros(0)

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        if not has_grown(visits):
            return False
        graph, scores = known_graph(crawl)
        links, jumps = graph.links, np.ones(len(scores))
        if self.topical:
            jumps, liking = membership(scores, crawl), np.full(len(scores), 0.5)
            liking[graph.fetched] = _LEAST_LIKING + jumps[graph.fetched]
            links.data *= liking[links.indices]
        ranks = pagerank(links, self.damping, jumps, tolerance=1e-5)
        # In units in which a page's jump weight is its rank from jumps, so that they last as the graph grows.
        unit = (1 - self.damping * ranks[links.sum(axis=1) > 0].sum()) / (jumps.sum() or 1.0)
        self._keys, self._received = graph.keys, (ranks / unit - jumps).clip(min=0)
        return True

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        received = self._rank([visit.entry.key for visit in links.visits], 0.0)
        ranks = np.maximum(links.from_visits(received), links.known("passed"))
        ranks += membership(page_scores(links), crawl) if self.topical else 1.0
        counts = links.from_visits([len(visit.analysis.page.links) for visit in links.visits])
        liking = _LEAST_LIKING + likeness(links.context_terms(), crawl) if self.topical else 1.0
        return self.layout.build(len(links), passed=self.damping * ranks / counts, liking=liking)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        evidence = candidates.evidence
        return self._rank(candidates.keys, evidence["passed"]) * np.maximum(evidence["liking"], 0)

    def state(self) -> Arrays:
        return {"keys": self._keys, "received": self._received}

    def restore(self, state: Arrays) -> None:
        self._keys, self._received = np.asarray(state["keys"], np.int64), np.asarray(state["received"], np.float64)

    def _rank(self, keys: Sequence[int], at_least: Floats | float) -> Floats:
        return np.maximum(look_up(self._keys, self._received, keys), at_least)
