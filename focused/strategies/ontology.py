"""Ehrig's ontology-focused crawling: concepts on a page and around a link count by their distance from the topic."""

from focused.records.terms import Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy
from focused.strategies.common import Share
from focused.topics.concepts import ConceptCounter


class Ontology(Strategy):
    layout = Layout(maxima=("relevance",))
    scores_are_proportional = True

    def __init__(self, page: Share = 0.5) -> None:
        """`page` is the share of a link's score that comes from the whole page."""
        self.page = page
        self._concepts: ConceptCounter | None = None

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        self._concepts = concepts = self._concepts or ConceptCounter(crawl.topic, crawl.classifier.segmenter)
        page = links.from_visits(concepts.relevance(links.page_terms))
        near = (concepts.relevance(links.anchor_terms) + concepts.relevance(links.context_terms())) / 2
        return self.layout.build(len(links), relevance=self.page * page + (1 - self.page) * near)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return candidates.evidence["relevance"].clip(min=0)
