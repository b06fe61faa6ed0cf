"""What a strategy is given: pages, links and queued URLs, many at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from focused.language.segmenter import Segmenter
from focused.language.vectors import page_matrix, run_matrix, span_matrix
from focused.records.entry import Entry
from focused.records.evidence import Evidence, Layout
from focused.records.page import Analysis, Link, Verdict
from focused.records.terms import Floats, Ints, TermIds
from focused.records.urls import url_text


@dataclass(frozen=True, slots=True)
class Visit:
    """A page that was fetched and judged."""

    entry: Entry
    analysis: Analysis
    verdict: Verdict
    evidence: Evidence  # one row: what was known of its URL
    number: int  # 1 for the crawl's first page


@dataclass(frozen=True, slots=True)
class Candidates:
    """URLs to score, with all the evidence about each."""

    keys: Sequence[int]
    urls: Sequence[str]
    hosts: Sequence[str]
    depths: Sequence[int]
    evidence: Evidence

    def __len__(self) -> int:
        return len(self.keys)


class Links:
    """The links of some visits that are in scope and not yet fetched. Arrays and matrices have a row for each."""

    def __init__(self, visits: Sequence[Visit], chosen: Sequence[Sequence[int]], segmenter: Segmenter) -> None:
        """chosen[i] holds indices into the links of visits[i]."""
        self.visits = visits
        self.source: Ints = np.repeat(np.arange(len(visits)), [len(indices) for indices in chosen])
        self.index_on_page: Ints = np.array([index for indices in chosen for index in indices], np.int64)
        self.links: list[Link] = [
            visit.analysis.page.links[index] for visit, indices in zip(visits, chosen, strict=True) for index in indices
        ]
        self.segmenter = segmenter
        # What was known of each link's target before these visits. The crawl fills it in.
        self.earlier = visits[0].evidence.layout.blank(0) if visits else Layout().blank(0)

    def __len__(self) -> int:
        return len(self.links)

    def from_visits(self, values: ArrayLike) -> Floats:
        """Give each link the value of the page that it is on."""
        return np.asarray(values, np.float64)[self.source]

    def known(self, name: str) -> Floats:
        """A column of the evidence that there was about each link's page."""
        return self.from_visits([visit.evidence[name][0] for visit in self.visits])

    @cached_property
    def page_terms(self) -> csr_array:
        """A row for each visit, not each link."""
        return page_matrix([visit.analysis.terms for visit in self.visits])

    @cached_property
    def anchor_terms(self) -> csr_array:
        ids, starts, ends, _, _ = self._spans
        return span_matrix(ids, starts, ends)

    def context_terms(self, width: int = 8) -> csr_array:
        """The anchor, and this many words on each side of it. An entry of a list takes none from its neighbours."""
        ids, starts, ends, first, last = self._spans
        return span_matrix(ids, np.maximum(starts - width, first), np.minimum(ends + width, last))

    @cached_property
    def entry_terms(self) -> csr_array:
        """The title, excerpt and tags of the entry that a link leads on a list. Other links have empty rows."""
        ids, starts, _, _, last = self._spans
        return span_matrix(ids, starts, np.where(self.leads_entry, last, starts))

    @cached_property
    def leads_entry(self) -> NDArray[np.bool_]:
        return np.array([link.leads_entry for link in self.links], bool)

    @cached_property
    def url_terms(self) -> csr_array:
        return run_matrix(self.segmenter.runs([url_text(link.url) for link in self.links]))

    @cached_property
    def _spans(self) -> tuple[TermIds, Ints, Ints, Ints, Ints]:
        """All the pages' words end to end; where each anchor starts and ends; and where its page or entry does."""
        runs = [visit.analysis.link_terms for visit in self.visits]
        edges = np.cumsum([0, *(len(run.ids) for run in runs)])
        bounds = np.concatenate([run.bounds + edge for run, edge in zip(runs, edges, strict=False)])
        anchors = np.cumsum([0, *(len(run.bounds) for run in runs)])[self.source] + 3 * self.index_on_page + 1
        ids = np.concatenate([run.ids for run in runs])
        first = np.where(self.leads_entry, bounds[anchors], edges[self.source])
        last = np.where(self.leads_entry, bounds[anchors + 2], edges[self.source + 1])
        return ids, bounds[anchors], bounds[anchors + 1], first, last
