"""Menczer's best-first: a link is as good as the best page that has it."""

from focused.records.terms import Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy


class BestFirst(Strategy):
    layout = Layout(maxima=("parent",))
    scores_are_proportional = True

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        return self.layout.build(len(links), parent=links.from_visits(crawl.classifier.similarity(links.page_terms)))

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return candidates.evidence["parent"].clip(min=0)
