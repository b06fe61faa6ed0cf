"""What the published strategies share."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from math import floor, log
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy.sparse import csr_array
from scipy.special import expit, logit

from focused.graph.link_graph import LinkGraph
from focused.records.terms import Floats, Ints
from focused.strategies import CrawlView, Links, Visit

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1000)]

_GROWTH, _LEAST_GROWTH = 1.25, 8
_GRAPH_PAGES = 50_000
_STEEPNESS = 2
_TELLING_COSINE = 0.1


def has_grown(visits: Sequence[Visit]) -> bool:
    """True each time the crawl has grown by a quarter, so that work on all its pages costs the same for each."""

    def stage(pages: int) -> int:
        return floor(log(1 + pages * (_GROWTH - 1) / _LEAST_GROWTH, _GROWTH))

    return stage(visits[-1].number) > stage(visits[0].number - 1)


def membership(scores: ArrayLike, crawl: CrawlView) -> Floats:
    """How far pages belong to the topic: a half at its threshold, and close to 0 or 1 away from it."""
    threshold = logit(np.clip(crawl.topic.threshold, 0.01, 0.99))
    return np.asarray(expit(_STEEPNESS * (logit(np.asarray(scores, np.float64)) - threshold)))


def likeness(rows: csr_array, crawl: CrawlView) -> Floats:
    """The cosine between each text and the topic, stretched over 0 to 1 as a page's score is."""
    cosine = crawl.classifier.similarity(rows).clip(min=0)
    return np.asarray(cosine / (cosine + _TELLING_COSINE))


def page_scores(links: Links) -> Floats:
    """For each link, the score of the page that it is on."""
    return links.from_visits([visit.verdict.score for visit in links.visits])


def page_likeness(links: Links, crawl: CrawlView) -> Floats:
    """Unlike a page's score, this still tells warmer from colder far from the topic."""
    return links.from_visits(likeness(links.page_terms, crawl))


def on_relevant_page(links: Links) -> Floats:
    return links.from_visits([visit.verdict.relevant for visit in links.visits])


def rows_by_page(links: Links) -> list[slice]:
    """Which rows of `links` belong to each visit."""
    return [slice(*ends) for ends in pairwise(np.searchsorted(links.source, np.arange(len(links.visits) + 1)))]


def fetched_neighbours(visits: Sequence[Visit], crawl: CrawlView) -> tuple[Floats, Floats]:
    """For each page, how many of its links lead to fetched pages, and how many to relevant ones."""
    verdicts = crawl.verdicts({link.key for visit in visits for link in visit.analysis.page.links})
    known = [[verdicts[link.key].relevant for link in v.analysis.page.links if link.key in verdicts] for v in visits]
    return np.array([len(each) for each in known], np.float64), np.array([sum(each) for each in known], np.float64)


def known_graph(crawl: CrawlView, pages: int = _GRAPH_PAGES) -> tuple[LinkGraph, Floats]:
    """The links of the latest pages, and a score for each node: its verdict's, or 0 if it is not among them."""
    graph = LinkGraph.of(deque(crawl.graph(), maxlen=pages))
    keys = graph.keys[graph.fetched].tolist()
    verdicts, scores = crawl.verdicts(keys), np.zeros(len(graph.keys))
    scores[graph.fetched] = [verdicts[key].score if key in verdicts else 0.0 for key in keys]
    return graph, scores


def packed_words(rows: csr_array) -> list[bytes]:
    """The words of each row, as evidence keeps them."""
    ids = rows.indices.astype("<u4")
    return [ids[start:end].tobytes() for start, end in pairwise(rows.indptr)]


def word_cells(packed: Sequence[bytes], buckets: int) -> tuple[Ints, Ints]:
    """The row and the bucket of each distinct word in evidence."""
    rows = np.repeat(np.arange(len(packed)), [len(each) // 4 for each in packed])
    cells = np.unique(rows * buckets + np.frombuffer(b"".join(packed), "<u4") % buckets)
    return cells // buckets, cells % buckets


def above_zero(values: Floats) -> Floats:
    """The same order without negative numbers, which are never fetched."""
    return (values + np.hypot(values, 0.1)) / 2
