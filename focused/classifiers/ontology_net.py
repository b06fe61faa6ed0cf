"""Zheng's classifier: the frequencies of an ontology's concepts feed a small neural network."""

import warnings
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from focused.classifiers.base import Classifier, TrainingSet
from focused.language.vectors import page_matrix
from focused.records.page import Page
from focused.records.terms import Arrays, Floats, Terms
from focused.topics.concepts import ConceptCounter, as_score

_HIDDEN_UNITS = 8
_UNLABELLED_PAGES = 300
_UNLABELLED_SHARE = 0.25  # of the weight in training
_SURE = 0.9


class OntologyNet(Classifier):
    """The network learns where the examples differ from the ontology's own weights, so it needs few, or none."""

    @cached_property
    def _counter(self) -> ConceptCounter:
        return ConceptCounter(self.topic, self.segmenter)

    def fit(self, training_set: TrainingSet) -> Arrays:
        labelled, size = [*training_set.positives, *training_set.negatives], len(self._counter.concepts)
        if not (labelled and size):
            return {"hidden": np.zeros((size + 1, 1)), "output": np.zeros(2)}
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        densities = self._counter.densities(page_matrix([*labelled, *training_set.seen[:_UNLABELLED_PAGES]]))
        densities = np.vstack([densities, np.zeros(size)])  # a page without concepts stays off the topic
        before, yes, count = as_score(densities @ self._counter.weights), len(training_set.positives), len(labelled)
        wanted = np.concatenate([before[:yes].clip(min=_SURE), before[yes:count].clip(max=1 - _SURE), before[count:]])
        weights = np.ones(len(wanted))
        weights[count:-1] = _UNLABELLED_SHARE * count / max(len(wanted) - count - 1, 1)
        weights[-1] = count
        net = MLPRegressor(
            hidden_layer_sizes=[_HIDDEN_UNITS], activation="tanh", solver="lbfgs", alpha=0.01, random_state=0
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            net.fit(as_score(densities), wanted - before, sample_weight=weights)
        hidden, output = (np.vstack(layer) for layer in zip(net.coefs_, net.intercepts_, strict=True))
        return {"hidden": hidden, "output": output.ravel()}

    def restore(self, state: Arrays) -> None:
        """The last row of each layer is its bias."""
        self._hidden, self._output = np.asarray(state["hidden"], np.float64), np.asarray(state["output"], np.float64)

    def score(self, pages: Sequence[Terms]) -> Floats:
        return self._score(self._counter.densities(page_matrix(pages)))

    def similarity(self, rows: csr_array) -> Floats:
        density = self._counter.densities(rows) @ self._counter.weights
        return np.asarray(density / (density + 1))

    def explain(self, page: Page, terms: Terms) -> list[tuple[str, float]]:
        """What the score would lose without each concept."""
        densities = self._counter.densities(page_matrix([terms]))
        losses = self._score(densities) - self._score(densities * (1 - np.eye(densities.shape[1])))
        text, reasons = f"{page.title}\n{page.text}".lower(), []
        for at in np.argsort(-np.abs(losses))[:10]:
            if densities[0, at]:
                label = max(self._counter.concepts[at].labels, key=lambda label: label.lower() in text)
                reasons.append((label, float(losses[at])))
        return reasons

    def _score(self, densities: Floats) -> Floats:
        hidden = np.tanh(as_score(densities) @ self._hidden[:-1] + self._hidden[-1])
        corrected = as_score(densities @ self._counter.weights) + hidden @ self._output[:-1] + self._output[-1]
        return np.asarray(corrected).clip(0, 1)
