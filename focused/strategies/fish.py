"""De Bra's fish-search: a school of fish breeds where there is food, and dies out where there is none."""

import numpy as np
from pydantic import PositiveInt

from focused.records.terms import Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy

# A negative score is never fetched, until a living fish finds the same URL.
_DEAD = -1.0


class Fish(Strategy):
    layout = Layout(maxima=("depth", "potential"))

    def __init__(self, depth: PositiveInt = 3, width: PositiveInt = 10) -> None:
        self.depth = depth
        self.width = width

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        relevant = links.from_visits([visit.verdict.relevant for visit in links.visits]) > 0
        own_depth = links.known("depth")
        own_depth[links.from_visits([visit.entry.depth for visit in links.visits]) == 0] = self.depth
        depth = np.where(relevant, self.depth, own_depth - 1).clip(min=0)
        # Only children count against the width, so a menu of pages already fetched does not use it up.
        child = np.arange(len(links)) - np.searchsorted(links.source, links.source)
        favoured = child < np.where(relevant, 1.5 * self.width, self.width)
        potential = np.where(favoured & (depth > 0), np.where(relevant, 1.0, 0.5), 0.0)
        return self.layout.build(len(links), depth=depth, potential=potential)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        evidence = candidates.evidence
        return np.where(evidence["depth"] > 0, evidence["potential"], _DEAD)
