"""Simulated annealing: now and then take a worse link, less often as the crawl cools; and tunnel through dry pages."""

import numpy as np
from pydantic import NonNegativeInt

from focused.records.terms import Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy
from focused.strategies.common import Share, Weight, likeness, on_relevant_page, page_likeness, rows_by_page
from focused.topics.concepts import ConceptCounter

_AHEAD = 1e-6
_WIDER_WORTH = 0.8  # what the wider topic is worth beside the topic itself


class Annealing(Strategy):
    layout = Layout(maxima=("value", "steps_left"))

    def __init__(self, temperature: Weight = 0.1, cooling: Share = 0.99, tunnel: NonNegativeInt = 3) -> None:
        self.temperature = temperature
        self.cooling = cooling
        self.tunnel = tunnel
        self._concepts: ConceptCounter | None = None

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        context = links.context_terms()
        value = (page_likeness(links, crawl) + likeness(links.anchor_terms, crawl) + likeness(context, crawl)) / 3
        relevant, is_seed = on_relevant_page(links) > 0, links.from_visits([v.entry.depth for v in links.visits]) == 0
        steps = np.where(is_seed, self.tunnel, links.known("steps_left").clip(min=0))
        if crawl.topic.ontology and (tunnelling := ~relevant & (steps > 0)).any():
            self._concepts = concepts = self._concepts or ConceptCounter(crawl.topic, crawl.classifier.segmenter)
            texts = (links.page_terms, links.anchor_terms, context)
            page, anchor, around = (concepts.relevance(rows, widened=True) for rows in texts)
            wider = _WIDER_WORTH * (links.from_visits(page) + anchor + around) / 3
            value = np.where(tunnelling, np.maximum(value, wider), value)
        for rows in rows_by_page(links):
            self._propose(value[rows], crawl)
        return self.layout.build(len(links), value=value, steps_left=np.where(relevant, self.tunnel, steps - 1))

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return candidates.evidence["value"].clip(min=0)

    def _propose(self, values: Floats, crawl: CrawlView) -> None:
        """Metropolis's rule: one of a page's links, drawn at random, may go before its best."""
        temperature = self.temperature * self.cooling**crawl.fetched
        if len(values) > 1:
            drawn = crawl.random.integers(len(values))
            # The same as a chance of exp(difference / temperature), and safe when it is cold.
            if values.max() - values[drawn] < temperature * crawl.random.exponential():
                values[drawn] = values.max() + _AHEAD
