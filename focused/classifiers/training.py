"""Fitting a model to labelled pages, and measuring it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from focused.language.vectors import page_matrix
from focused.records.errors import FocusedError
from focused.records.terms import DIMENSIONS, Terms
from focused.topics.model import Model

MAX_CLASSES = 200
_FOLDS, _MAX_WORDS = 5, 50_000
# Rows of length one need large weights before any class of many reaches a probability of a half.
_INVERSE_PENALTY = 100.0


@dataclass(frozen=True, slots=True)
class Measure:
    """How a class, or a branch of a taxonomy, does on pages that were held out, at the default threshold."""

    name: str
    pages: int
    precision: float
    recall: float


def train(pages: Sequence[Terms], labels: Sequence[str]) -> tuple[Model, list[Measure]]:
    sizes = Counter(labels)
    if not 2 <= len(sizes) <= MAX_CLASSES:
        hint = ": add pages that are not on the topic" if len(sizes) < 2 else ""
        raise FocusedError(f"training needs from 2 to {MAX_CLASSES} classes, and there are {len(sizes)}{hint}")
    if lone := [name for name, size in sizes.items() if size < 2]:
        raise FocusedError(f"every class needs at least 2 different pages, and {', '.join(map(repr, lone[:5]))} has 1")
    counts, classes = page_matrix(pages), np.array(labels)
    model, held_out = _fit(counts, classes), np.zeros((len(classes), len(sizes)))
    folds = StratifiedKFold(min(_FOLDS, *sizes.values()), shuffle=True, random_state=0)
    for taught, tested in folds.split(classes, classes):
        fold = _fit(counts[taught], classes[taught])
        held_out[tested] = fold.probabilities(fold.unit_rows(counts[tested]))
    branches = {name.rsplit("/", cuts)[0] for name in sizes for cuts in range(name.count("/") + 1)}
    measures = []
    for name in sorted(branches, key=lambda name: name.split("/")):
        covered = model.covered_by([name])
        true, said = np.isin(classes, model.classes[covered]), held_out[:, covered].sum(axis=1) >= 0.5
        hits, size = int((true & said).sum()), int(true.sum())
        measures.append(Measure(name, size, hits / max(int(said.sum()), 1), hits / size))
    return model, measures


def _fit(counts: csr_array, classes: NDArray[np.str_]) -> Model:
    pages_with = np.bincount(counts.indices, minlength=DIMENSIONS)
    seen = np.flatnonzero(pages_with)
    ids = np.sort(seen[np.argsort(-pages_with[seen], kind="stable")[:_MAX_WORDS]]).astype(np.uint32)
    idf = (1 + np.log((len(classes) + 1) / (np.append(pages_with[ids], 0) + 1))).astype(np.float32)
    blank = Model(np.unique(classes), ids, idf, np.empty(0, np.float32), np.empty(0, np.float32))
    learner = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=300)
    learner.fit(blank.known(blank.unit_rows(counts)), classes)
    weights, intercepts = learner.coef_, learner.intercept_
    if len(weights) == 1:  # two classes share one row
        weights, intercepts = np.vstack([-weights, weights]) / 2, np.append(-intercepts, intercepts) / 2
    return replace(blank, weights=np.ascontiguousarray(weights.T, np.float32), intercepts=intercepts.astype(np.float32))
