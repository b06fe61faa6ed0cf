"""A page is relevant when its TF-IDF vector points the same way as the topic's."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from focused.classifiers.base import Classifier, TrainingSet
from focused.language.vectors import page_matrix, row_sums
from focused.records.page import Page
from focused.records.terms import DIMENSIONS, Arrays, Floats, Terms

_COSINE_AT_THRESHOLD = 0.08


class VectorSpace(Classifier):
    """The topic's vector is half keywords, and half the centroid of the examples."""

    def fit(self, training_set: TrainingSet) -> Arrays:
        seen = page_matrix(training_set.seen)
        pages_with = np.bincount(seen.indices, minlength=DIMENSIONS)
        idf = np.log((len(training_set.seen) + 10) / (pages_with + 5)).astype(np.float32)
        vector = np.zeros(DIMENSIONS, np.float32)
        for keyword in self.topic.keywords:
            ids = self.segmenter.ids(keyword)
            vector[ids] += 1 / np.sqrt(max(len(ids), 1))
        vector = _unit(vector)
        centroid = np.zeros(DIMENSIONS, np.float32)
        for example in training_set.positives:
            centroid[example.ids] += _unit(page_matrix([example]).data * idf[example.ids])
        vector += _unit(centroid)
        return {"idf": idf, "vector": _unit(vector)}

    def restore(self, state: Arrays) -> None:
        self._idf = np.asarray(state["idf"], np.float32)
        self._vector = np.asarray(state["vector"], np.float32)

    def score(self, pages: Sequence[Terms]) -> Floats:
        cosine = self.similarity(page_matrix(pages))
        return cosine / (cosine + _COSINE_AT_THRESHOLD)

    def similarity(self, rows: csr_array) -> Floats:
        weights = rows.data * self._idf[rows.indices]
        lengths = np.sqrt(row_sums(rows, weights**2))
        return row_sums(rows, weights * self._vector[rows.indices]) / np.maximum(lengths, 1e-9)

    def explain(self, page: Page, terms: Terms) -> list[tuple[str, float]]:
        weights = _unit(page_matrix([terms]).data * self._idf[terms.ids]) * self._vector[terms.ids]
        words = self.segmenter.spellings(f"{page.title}\n{page.text}")
        best = [(int(terms.ids[index]), float(weights[index])) for index in np.argsort(-weights)[:10]]
        return [(words[term], weight) for term, weight in best if weight > 0 and term in words]


def _unit(vector: np.ndarray) -> np.ndarray:
    unit: np.ndarray = vector / max(float(np.sqrt(np.square(vector).sum())), 1e-9)
    return unit
