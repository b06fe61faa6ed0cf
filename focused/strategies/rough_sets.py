"""Saha's rough sets: four predictors fill a decision table, and the rules of its reduct score the links."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import entr

from focused.records.terms import Arrays, Floats, Ints
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import Share, has_grown, likeness, on_relevant_page, page_likeness

PREDICTORS = ("url", "anchor", "structure", "parent")
_LEVELS = 3  # low, middling and high
_RULES = _LEVELS ** len(PREDICTORS)
_TABLE_ROWS = 2000
_PRIOR_ROWS = 3  # a rule starts from this many rows that agree with the predictors' mean


class RoughSets(Strategy):
    layout = Layout(sums=("parents", "relevant_parents"), maxima=("url", "anchor", "parent"))

    def __init__(self, tolerance: Share = 0.1) -> None:
        """A reduct may lose this share of what the whole table tells about relevance."""
        self.tolerance = tolerance
        self._cuts: Floats = np.zeros((_LEVELS - 1, len(PREDICTORS)))
        self._reduct: Ints = np.arange(len(PREDICTORS))
        self._rules: Floats = np.zeros((2, _RULES))  # the rows that each rule covers, and the relevant ones

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        if not has_grown(visits):
            return False
        fetched, verdicts = crawl.history(_TABLE_ROWS)
        decisions = np.array([verdict.relevant for verdict in verdicts], np.float64)
        if decisions.all() or not decisions.any():
            return False
        predictions = _predictions(fetched.evidence)
        self._cuts = np.quantile(predictions, np.arange(1, _LEVELS) / _LEVELS, axis=0)
        table = self._levels(predictions)
        self._reduct = reduct(table, decisions, self.tolerance)
        self._rules = _tally(table[:, self._reduct], decisions)
        return True

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        return self.layout.build(
            len(links),
            parents=1.0,
            relevant_parents=on_relevant_page(links),
            url=likeness(links.url_terms, crawl),
            anchor=(likeness(links.anchor_terms, crawl) + likeness(links.context_terms(), crawl)) / 2,
            parent=page_likeness(links, crawl),
        )

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        """Rough membership: the share of relevant pages among those that the reduct cannot tell from this one."""
        predictions = _predictions(candidates.evidence)
        rows, relevant = self._rules[:, _classes(self._levels(predictions)[:, self._reduct])]
        return np.asarray((relevant + _PRIOR_ROWS * predictions.mean(axis=1)) / (rows + _PRIOR_ROWS))

    def explain(self, candidate: Candidates, crawl: CrawlView) -> list[tuple[str, float]]:
        return [(PREDICTORS[column], float(_predictions(candidate.evidence)[0, column])) for column in self._reduct]

    def state(self) -> Arrays:
        return {"cuts": self._cuts, "reduct": self._reduct, "rules": self._rules}

    def restore(self, state: Arrays) -> None:
        self._cuts, self._rules = np.asarray(state["cuts"], np.float64), np.asarray(state["rules"], np.float64)
        self._reduct = np.asarray(state["reduct"], np.int64)

    def _levels(self, predictions: Floats) -> Ints:
        return np.asarray((predictions[:, None] > self._cuts).sum(axis=1))


def reduct(table: Ints, decisions: Floats, tolerance: float) -> Ints:
    """The fewest columns that tell nearly as much about the decisions as all do, by conditional entropy."""

    def doubt(columns: Sequence[int]) -> float:
        rows, relevant = _tally(table[:, list(columns)], decisions)
        share = relevant / rows.clip(min=1)
        return float(rows @ (entr(share) + entr(1 - share)))

    every = range(table.shape[1])
    allowed = doubt(every) + tolerance * (doubt([]) - doubt(every)) + 1e-9
    best_of_each_size = (min(combinations(every, size + 1), key=doubt) for size in every)
    return np.array(next(columns for columns in best_of_each_size if doubt(columns) <= allowed))


def _predictions(evidence: Evidence) -> Floats:
    structure = evidence["relevant_parents"] / (evidence["parents"] + 1)
    return np.column_stack([evidence["url"], evidence["anchor"], structure, evidence["parent"]]).clip(min=0)


def _classes(table: Ints) -> Ints:
    """Rows that cannot be told apart get the same number."""
    return table @ _LEVELS ** np.arange(table.shape[1])


def _tally(table: Ints, decisions: Floats) -> Floats:
    classes = _classes(table)
    return np.array([np.bincount(classes, minlength=_RULES), np.bincount(classes, decisions, _RULES)], np.float64)
