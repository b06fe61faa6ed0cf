"""Which word to search for next: the one that is expected to bring the most pages that are relevant and new."""

from collections.abc import Sequence

import numpy as np

from focused.classifiers.base import Classifier
from focused.language.vectors import term_matrix
from focused.records.terms import DIMENSIONS, Floats, Ints, Terms

_LEAST_PAGES = 2  # what one page alone says is about that page
_HALF_COUNT = 1.2  # as BM25's k1
_RARITY, _PURITY, _DOUBT = 2.0, 1.0, 3.0
_LEAST_WEIGHT, _LEAST_AFFINITY = 1e-4, 0.1  # a word that the classifier does not know still has its turn


def promising_terms(
    classifier: Classifier, pages: Sequence[Terms], relevant: Floats, times_listed: Floats, limit: int
) -> list[tuple[int, int]]:
    """Term ids, best first, each with the index of a page that has it. `relevant` is a page's score, or else 0.

    Relevant pages that few queries have listed are the best likeness of those that none has, as in a Good-Turing
    estimate. A term scores how strongly it stands in them, times their share of all the pages that have it, times
    what it says of the topic.
    """
    ids = np.concatenate([page.ids for page in pages])
    counts = np.concatenate([page.counts[:, 0] for page in pages]).astype(np.float64)
    owners = np.repeat(np.arange(len(pages)), [len(page.ids) for page in pages])
    lengths = np.bincount(owners, counts, len(pages))
    strengths = (counts / (counts + _HALF_COUNT * (0.25 + 0.75 * lengths / max(lengths.mean(), 1))[owners])) ** 2

    def total(weights: Floats) -> Floats:
        return np.asarray(np.bincount(ids, weights, DIMENSIONS), np.float64)

    terms = np.flatnonzero(total(relevant[owners]) >= _LEAST_PAGES)
    if not terms.size:
        return []
    sureness = (relevant - classifier.topic.threshold).clip(0) / max(1 - classifier.topic.threshold, 1e-9)
    gain = total(strengths * (sureness / times_listed**_RARITY)[owners])[terms]
    scores = gain * (gain / (total(strengths)[terms] + _DOUBT)) ** _PURITY * _topicality(classifier, terms)
    best = terms[np.argsort(-scores, kind="stable")[:limit]]
    is_best = np.isin(ids, best)
    holders = dict(zip(ids[is_best].tolist(), owners[is_best].tolist(), strict=True))
    return [(term, holders[term]) for term in best.tolist()]


def _topicality(classifier: Classifier, terms: Ints) -> Floats:
    """Nearly all of a form's results may be relevant. They alone cannot tell the topic's words from common ones."""
    rows = term_matrix(terms.astype(np.uint32))
    weights, affinities = classifier.similarity(rows).clip(0), classifier.affinity(rows).mean(axis=1).clip(0)
    return np.asarray(np.sqrt(weights + _LEAST_WEIGHT) * (affinities + _LEAST_AFFINITY))
