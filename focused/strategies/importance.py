"""Cho's importance: a weighted sum of similarity, backlinks, PageRank and the URL's location."""

from collections.abc import Sequence

import numpy as np

from focused.records.terms import Arrays, Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import Weight, likeness, page_likeness
from focused.strategies.pagerank import PageRank

_MANY_BACKLINKS = 10


class Importance(Strategy):
    layout = Layout(sums=("passed", "backlinks"), maxima=("liking", "similarity"))

    def __init__(
        self, similarity: Weight = 1.0, backlinks: Weight = 0.1, pagerank: Weight = 0.1, location: Weight = 0.1
    ) -> None:
        self.weights = {"similarity": similarity, "backlinks": backlinks, "pagerank": pagerank, "location": location}
        self._ranking = PageRank()

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        return bool(self.weights["pagerank"]) and self._ranking.learn(visits, crawl)

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        # The target's text is unknown, so its anchor, its URL and the page that has it stand in.
        named = np.maximum(likeness(links.anchor_terms, crawl), likeness(links.url_terms, crawl))
        similarity = (named + page_likeness(links, crawl)) / 2
        passed = self._ranking.observe(links, crawl)["passed"]
        return self.layout.build(len(links), passed=passed, backlinks=1.0, liking=1.0, similarity=similarity)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return np.asarray(sum(self._parts(candidates, crawl).values()))

    def explain(self, candidate: Candidates, crawl: CrawlView) -> list[tuple[str, float]]:
        return [(name, float(values[0])) for name, values in self._parts(candidate, crawl).items()]

    def state(self) -> Arrays:
        return self._ranking.state()

    def restore(self, state: Arrays) -> None:
        self._ranking.restore(state)

    def _parts(self, candidates: Candidates, crawl: CrawlView) -> dict[str, Floats]:
        """Each measure from 0 to 1, times its weight."""
        evidence, rank = candidates.evidence, self._ranking.score(candidates, crawl)
        metrics = {
            "similarity": evidence["similarity"].clip(min=0),
            "backlinks": evidence["backlinks"] / (evidence["backlinks"] + _MANY_BACKLINKS),
            "pagerank": rank / (rank + 1),
            "location": np.array([1 / (url.rstrip("/").count("/") - 1 + ("?" in url)) for url in candidates.urls]),
        }
        return {name: self.weights[name] * values for name, values in metrics.items()}
