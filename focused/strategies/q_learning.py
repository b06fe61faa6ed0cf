"""Q-learning (Rennie and McCallum; Zhang): a link is worth its page's relevance, and part of what lies beyond it."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from focused.records.terms import Arrays, Floats
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import (
    Share,
    above_zero,
    has_grown,
    likeness,
    membership,
    packed_words,
    page_likeness,
    rows_by_page,
    word_cells,
)

_DENSE = ("anchor", "context", "url", "page")
_BUCKETS = 1 << 16
_FIRST_WEIGHT = 0.25


class QLearning(Strategy):
    """Q is linear in a link's dense features and in the words of its anchor and URL. Its reward: graded membership."""

    layout = Layout(maxima=_DENSE, max_terms=16)

    def __init__(self, discount: Annotated[float, Field(ge=0, lt=1)] = 0.3, rate: Share = 0.2) -> None:
        self.discount = discount
        self.rate = rate
        self._weights: Floats = np.zeros(_BUCKETS + len(_DENSE))
        self._weights[_BUCKETS:] = _FIRST_WEIGHT

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        rewards = membership([visit.verdict.score for visit in visits], crawl)
        targets = (1 - self.discount) * rewards + self.discount * self._best_ahead(visits, crawl)
        for visit, target in zip(visits, targets, strict=True):
            if visit.entry.depth:
                link = _features(visit.evidence)
                error = target - link.data @ self._weights[link.indices]
                self._weights[link.indices] += self.rate * error * link.data / max(link.data @ link.data, 1.0)
        return has_grown(visits)

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        words = map(bytes.__add__, packed_words(links.anchor_terms), packed_words(links.url_terms))
        return self.layout.build(
            len(links),
            list(words),
            anchor=likeness(links.anchor_terms, crawl),
            context=likeness(links.context_terms(), crawl),
            url=likeness(links.url_terms, crawl),
            page=page_likeness(links, crawl),
        )

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return above_zero(_features(candidates.evidence) @ self._weights)

    def state(self) -> Arrays:
        return {"weights": self._weights}

    def restore(self, state: Arrays) -> None:
        self._weights = np.array(state["weights"], np.float64)

    def _best_ahead(self, visits: Sequence[Visit], crawl: CrawlView) -> Floats:
        """The highest Q among each page's links. A page that is already fetched has no reward left."""
        fetched = crawl.verdicts({link.key for visit in visits for link in visit.analysis.page.links})
        fresh = [[at for at, link in enumerate(v.analysis.page.links) if link.key not in fetched] for v in visits]
        links = Links(visits, fresh, crawl.classifier.segmenter)
        values = _features(self.observe(links, crawl)) @ self._weights if len(links) else np.zeros(0)
        return np.array([values[rows].max(initial=0) for rows in rows_by_page(links)]).clip(max=1)


def _features(evidence: Evidence) -> csr_array:
    size, (rows, words) = len(evidence), word_cells(evidence.terms, _BUCKETS)
    values = np.concatenate([1 / np.sqrt(np.bincount(rows)[rows]), evidence.values.clip(min=0).ravel()])
    rows = np.concatenate([rows, np.repeat(np.arange(size), len(_DENSE))])
    columns = np.concatenate([words, np.tile(_BUCKETS + np.arange(len(_DENSE)), size)])
    return csr_array((values, (rows, columns)), shape=(size, _BUCKETS + len(_DENSE)))
