"""From the order in which replays fetched pages to the figures that compare them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from statistics import fmean, median
from typing import Self

import numpy as np

from focused.evaluation.replay import ReplayResult
from focused.records.terms import Ints

_CURVE_POINTS = 50


@dataclass(frozen=True, slots=True)
class Spread:
    """A figure over the seed sets."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(*(round(float(figure), 4) for figure in (fmean(values), min(values), max(values))))


@dataclass(frozen=True, slots=True)
class Point:
    pages: int
    harvest_rate: Spread
    recall: Spread


@dataclass(frozen=True, slots=True)
class Ranking:
    strategy: str
    fetched: float  # fewer than the budget if it ran out of links
    harvest_rate: Spread
    recall: Spread
    saved: float | None  # the share of the baseline's irrelevant fetches that it does without
    missing: float  # the share of the pages that it wanted which the store lacks
    cpu_ms: float  # a page
    curve: list[Point]


def measure(
    strategy: str, runs: Sequence[ReplayResult], baseline: Sequence[ReplayResult], relevant: Set[int], pages: int
) -> Ranking:
    """runs[i] and baseline[i] had the same seeds."""
    found = [_found(run, relevant) for run in runs]
    curve = [_point(found, at, len(relevant)) for at in np.unique(np.linspace(1, pages, _CURVE_POINTS, dtype=int))]
    fetched, missing = sum(len(run.fetched) for run in runs), sum(run.missing for run in runs)
    return Ranking(
        strategy,
        round(fetched / len(runs), 1),
        curve[-1].harvest_rate,
        curve[-1].recall,
        _saved(found, [_found(run, relevant) for run in baseline]),
        round(missing / max(missing + fetched, 1), 4),
        round(median(1000 * run.cpu / max(len(run.fetched), 1) for run in runs), 2),
        curve,
    )


def _found(run: ReplayResult, relevant: Set[int]) -> Ints:
    """How many relevant pages it had after no fetch, after one, and so on."""
    return np.cumsum([0, *(key in relevant for key in run.fetched)])


def _point(found: Sequence[Ints], pages: int, relevant: int) -> Point:
    reached = [(int(each[at]), at) for each in found for at in [min(pages, len(each) - 1)]]
    harvest = Spread.of([count / max(at, 1) for count, at in reached])
    return Point(int(pages), harvest, Spread.of([count / relevant for count, _ in reached]))


def _saved(found: Sequence[Ints], baseline: Sequence[Ints]) -> float | None:
    """Both are stopped at the number of relevant pages that the lesser of them reached."""
    ours = theirs = 0
    for own, other in zip(found, baseline, strict=True):
        goal = min(own[-1], other[-1])
        ours, theirs = ours + own.searchsorted(goal) - goal, theirs + other.searchsorted(goal) - goal
    return round(float(1 - ours / theirs), 4) if theirs else None
