"""The first link of the latest page goes next."""

from focused.records.terms import Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy
from focused.strategies.breadth_first import discovery_order


class DepthFirst(Strategy):
    layout = Layout(maxima=("lateness",))

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        page, place = discovery_order(links)
        return self.layout.build(len(links), lateness=page - place)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return candidates.evidence["lateness"].clip(min=0)
