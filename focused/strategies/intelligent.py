"""Aggarwal's intelligent crawling: learn how much each kind of evidence raises the chance of a relevant page.

The interest ratio of evidence E is P(relevant and E) / (P(relevant) P(E)). A URL scores the sum of their logarithms.
"""

from collections.abc import Sequence

import numpy as np

from focused.language.vectors import FIELD_WEIGHTS, run_matrix
from focused.records.terms import Arrays, Floats, Ints
from focused.records.urls import url_text
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import (
    Weight,
    above_zero,
    fetched_neighbours,
    has_grown,
    on_relevant_page,
    packed_words,
    page_likeness,
    word_cells,
)

_BUCKETS = 1 << 16
_WORDS_A_PARENT = 24
_PRIOR_PAGES = 2  # every ratio starts from this many pages at the usual rate


class Intelligent(Strategy):
    layout = Layout(
        sums=("relevant_parents", "other_parents", "siblings", "relevant_siblings"),
        maxima=("parent",),
        max_terms=2 * _WORDS_A_PARENT,
    )

    def __init__(self, significance: Weight = 2.0) -> None:
        """A word counts once its rate is this many standard deviations from the usual one."""
        self.significance = significance
        # Row 0 counts the pages that had the evidence, and row 1 the relevant ones among them.
        sizes = {"pages": 1, "parent_words": _BUCKETS, "url_words": _BUCKETS, "in_links": 2}
        self._counts = {name: np.zeros((2, size)) for name, size in sizes.items()}

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        linked = [visit for visit in visits if visit.entry.depth]
        url_words = self._url_words([visit.entry.url for visit in linked], crawl)
        for visit, words in zip(linked, url_words, strict=True):
            outcome, evidence = np.array([[1.0], [visit.verdict.relevant]]), visit.evidence
            self._counts["pages"] += outcome
            self._counts["parent_words"][:, word_cells(evidence.terms, _BUCKETS)[1]] += outcome
            self._counts["url_words"][:, word_cells([words], _BUCKETS)[1]] += outcome
            self._counts["in_links"] += outcome * _in_links(evidence)
        return has_grown(visits)

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        words = []
        for terms in (visit.analysis.terms for visit in links.visits):
            commonest = np.argsort(-(terms.counts @ np.array(FIELD_WEIGHTS)), kind="stable")[:_WORDS_A_PARENT]
            words.append(terms.ids[commonest].astype("<u4").tobytes())
        siblings, relevant_siblings = fetched_neighbours(links.visits, crawl)
        return self.layout.build(
            len(links),
            [words[source] for source in links.source],
            relevant_parents=on_relevant_page(links),
            other_parents=1 - on_relevant_page(links),
            siblings=links.from_visits(siblings),
            relevant_siblings=links.from_visits(relevant_siblings),
            parent=page_likeness(links, crawl),
        )

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return above_zero(np.sum(list(self._logarithms(candidates, crawl).values()), axis=0))

    def explain(self, candidate: Candidates, crawl: CrawlView) -> list[tuple[str, float]]:
        return [(name, float(values[0])) for name, values in self._logarithms(candidate, crawl).items()]

    def state(self) -> Arrays:
        return dict(self._counts)

    def restore(self, state: Arrays) -> None:
        self._counts = {name: np.array(counts, np.float64) for name, counts in state.items()}

    def _logarithms(self, candidates: Candidates, crawl: CrawlView) -> dict[str, Floats]:
        evidence, found = candidates.evidence, self._counts["pages"][1, 0]
        if not found:  # no ratio is defined before the first relevant page
            return {"parent": evidence["parent"].clip(min=0)}
        url_words = self._url_words(candidates.urls, crawl)
        return {
            "parent": evidence["parent"].clip(min=0) * _PRIOR_PAGES / (found + _PRIOR_PAGES),
            "parent words": self._of_words("parent_words", *word_cells(evidence.terms, _BUCKETS), len(candidates)),
            "URL words": self._of_words("url_words", *word_cells(url_words, _BUCKETS), len(candidates)),
            "in-links": _in_links(evidence) @ self._log_ratio(*self._counts["in_links"]),
            "siblings": self._log_ratio(evidence["siblings"], evidence["relevant_siblings"]),
        }

    def _of_words(self, kind: str, rows: Ints, words: Ints, size: int) -> Floats:
        pages, relevant = self._counts[kind][:, words]
        rate = self._rate()
        telling = np.abs(relevant - rate * pages) > self.significance * np.sqrt(pages * rate * (1 - rate))
        total = np.bincount(rows, telling * self._log_ratio(pages, relevant), size)
        # The words of a text are far from independent, so that their plain sum would drown the other evidence.
        return np.asarray(total / np.sqrt(np.bincount(rows, minlength=size).clip(min=1)))

    def _log_ratio(self, pages: Floats, relevant: Floats) -> Floats:
        return np.log((relevant / self._rate() + _PRIOR_PAGES) / (pages + _PRIOR_PAGES))

    def _rate(self) -> float:
        pages, relevant = self._counts["pages"][:, 0]
        return float(relevant / pages)

    def _url_words(self, urls: Sequence[str], crawl: CrawlView) -> list[bytes]:
        return packed_words(run_matrix(crawl.classifier.segmenter.runs([url_text(url) for url in urls])))


def _in_links(evidence: Evidence) -> Floats:
    return np.column_stack([evidence["relevant_parents"], evidence["other_parents"]])
