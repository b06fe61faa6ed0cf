"""Hersovici's shark-search: fish-search with graded relevance, inheritance, and the words in and around a link."""

import numpy as np

from focused.language.vectors import row_sums
from focused.records.reason import Message
from focused.records.terms import Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy
from focused.strategies.common import Share


class Shark(Strategy):
    layout = Layout(maxima=(Message("inherited"), Message("potential")))
    scores_are_proportional = True

    def __init__(self, delta: Share = 0.5, beta: Share = 0.8, gamma: Share = 0.5) -> None:
        self.delta = delta
        self.beta = beta
        self.gamma = gamma

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        similarity = crawl.classifier.similarity
        relevant = links.from_visits([visit.verdict.relevant for visit in links.visits]) > 0
        page = links.from_visits(similarity(links.page_terms))
        inherited = self.delta * np.where(relevant, page, links.known("inherited").clip(min=0))
        anchor = similarity(links.anchor_terms)
        # A topic made from examples has thousands of words, so only a keyword counts as a match.
        keywords = crawl.classifier.segmenter.runs(crawl.topic.keywords).ids
        matches = np.isin(links.anchor_terms.indices, keywords)
        context = np.where(row_sums(links.anchor_terms, matches) > 0, 1.0, similarity(links.context_terms()))
        neighbourhood = self.beta * anchor + (1 - self.beta) * context
        potential = self.gamma * inherited + (1 - self.gamma) * neighbourhood
        return self.layout.build(len(links), inherited=inherited, potential=potential)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return candidates.evidence["potential"].clip(min=0)
