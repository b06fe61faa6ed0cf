"""The baseline: URLs in the order in which they were found."""

from focused.records.terms import Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy


def discovery_order(links: Links) -> tuple[Floats, Floats]:
    """The number of each link's page, and how far down its list of links it is, from 0 to below 1."""
    counts = links.from_visits([len(visit.analysis.page.links) for visit in links.visits])
    return links.from_visits([visit.number for visit in links.visits]), links.index_on_page / counts


class BreadthFirst(Strategy):
    layout = Layout(maxima=("earliness",))
    links_overtake = False

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        page, place = discovery_order(links)
        return self.layout.build(len(links), earliness=1 / (page + place))

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return candidates.evidence["earliness"].clip(min=0)
