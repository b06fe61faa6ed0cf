"""Finding a topic's concepts in text."""

import numpy as np
from scipy.sparse import csr_array

from focused.language.segmenter import Segmenter
from focused.language.vectors import row_sums, run_matrix
from focused.records.concept import Concept
from focused.records.terms import Floats
from focused.topics.neighbourhood import read_concepts
from focused.topics.topic import Topic

_DENSITY_AT_THRESHOLD = 0.12


class ConceptCounter:
    """A text has a concept where it has all the words of one of its labels. A keyword is a concept of its own."""

    def __init__(self, topic: Topic, segmenter: Segmenter) -> None:
        near = topic.near_concepts or read_concepts(topic)
        labelled = {label for concept in near for label in concept.labels}
        self.concepts = near + [Concept([keyword]) for keyword in topic.keywords if keyword not in labelled]
        self.weights = np.array([concept.weight for concept in self.concepts])
        self._widened = np.array([each.weight if each.relation == "related" else 1.0 for each in self.concepts])
        owners = np.repeat(np.arange(len(self.concepts)), [len(concept.labels) for concept in self.concepts])
        labels = run_matrix(segmenter.runs([label for concept in self.concepts for label in concept.labels]))
        self._words, columns = np.unique(labels.indices, return_inverse=True)
        self._labels = csr_array((labels.data, columns, labels.indptr), (len(owners), len(self._words))).T.tocsr()
        self._lengths, self._owners = np.diff(labels.indptr), owners

    def densities(self, rows: csr_array) -> Floats:
        """For each row of term counts and each concept: how much of the text it takes, from 0 to 1."""
        found = np.zeros((rows.shape[0], len(self.concepts)))
        known = np.isin(rows.indices, self._words)
        bounds = np.concatenate([[0], np.cumsum(known)])[rows.indptr]
        cells, shape = (np.searchsorted(self._words, rows.indices[known]), bounds), (rows.shape[0], len(self._words))
        # Both products have the same cells in the same order, since every count is above 0.
        present, counts = (
            (csr_array((values, *cells), shape) @ self._labels).tocoo()
            for values in (np.ones(known.sum()), rows.data[known].astype(np.float64))
        )
        whole = present.data == self._lengths[present.col]
        means = counts.data[whole] / present.data[whole]
        np.maximum.at(found, (present.row[whole], self._owners[present.col[whole]]), means)
        return found / np.maximum(np.sqrt(row_sums(rows, rows.data**2)), 1e-9)[:, None]

    def relevance(self, rows: csr_array, widened: bool = False) -> Floats:
        """From 0 to 1, with the decision threshold at 0.5. When `widened`, the broader topic counts in full."""
        return as_score(self.densities(rows) @ (self._widened if widened else self.weights))


def as_score(density: Floats) -> Floats:
    return density / (density + _DENSITY_AT_THRESHOLD)
