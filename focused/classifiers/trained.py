"""Judging pages with a model that `focused train` saved."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from focused.classifiers.base import Classifier, TrainingSet
from focused.classifiers.word_space import unit
from focused.language.counting import count_terms
from focused.language.recutting import recutting
from focused.language.segmenter import Segmenter
from focused.language.vectors import page_matrix
from focused.records.errors import FocusedError
from focused.records.page import Page
from focused.records.terms import DIMENSIONS, Arrays, Floats, Terms
from focused.topics.model import YES, Model
from focused.topics.topic import Topic

_SUREST = 1e-4  # how close to 0 or 1 the model may come, so that labels can still overrule it
_CORRECTION_PENALTY = 0.01


def read_model(topic: Topic) -> Model:
    if topic.model is None:
        raise FocusedError("the classifier trained needs `model`: a file that `focused train` saved")
    model = Model.load(Path(topic.model).expanduser())
    _chosen_classes(model, topic)
    return model


def _chosen_classes(model: Model, topic: Topic) -> NDArray[np.bool_]:
    if not topic.model_classes and YES not in model.classes:
        raise FocusedError(f"give model_classes: the model has {', '.join(model.classes)}")
    chosen = model.covered_by(topic.model_classes or [YES])
    if chosen.all():
        raise FocusedError("model_classes covers every class of the model, so every page would be relevant")
    return chosen


class Trained(Classifier):
    """A score is the probability of the topic's classes. Examples and labels add a correction to its log odds."""

    def fit(self, training_set: TrainingSet) -> Arrays:
        model = Model.of(training_set.model) if training_set.model else read_model(self.topic)
        state = model.arrays() | {"correction": np.zeros(DIMENSIONS, np.float32)}
        self.restore(state)
        if training_set.positives or training_set.negatives:
            state["correction"] = self._correct(self._rows(training_set.positives), self._rows(training_set.negatives))
        return state

    def restore(self, state: Arrays) -> None:
        self._model = model = Model.of(state)
        self._recut = recutting(self.segmenter)
        self._chosen = _chosen_classes(model, self.topic)
        self._correction = np.asarray(state["correction"], np.float32)
        self._weights = self._correction.copy()
        self._weights[model.ids] += model.weights[:, self._chosen].mean(1) - model.weights[:, ~self._chosen].mean(1)
        self._direction = unit(self._weights.clip(min=0))
        if self.topic.keywords:
            keywords = self._rows([self._terms(" ".join(self.topic.keywords))]).toarray()[0]
            self._direction = unit(self._direction + keywords)

    def score(self, pages: Sequence[Terms]) -> Floats:
        rows = self._rows(pages)
        return np.asarray(expit(self._log_odds(rows) + rows @ self._correction))

    def in_wanted_class(self, pages: Sequence[Terms]) -> NDArray[np.bool_]:
        """Whether each page's likeliest class is one of the topic's."""
        return np.asarray(self._chosen[self._model.probabilities(self._rows(pages)).argmax(axis=1)])

    def similarity(self, rows: csr_array) -> Floats:
        return np.asarray(self._model.unit_rows(self._plain(rows)) @ self._direction, np.float64)

    def explain(self, page: Page, terms: Terms) -> list[tuple[str, float]]:
        row, words = self._rows([terms]), Segmenter().spellings(f"{page.title}\n{page.text}")
        shares = zip(row.indices.tolist(), (row.data * self._weights[row.indices]).tolist(), strict=True)
        spelled = [(words[term], share) for term, share in shares if share and term in words]
        return sorted(spelled, key=lambda each: -abs(each[1]))[:10]

    def _terms(self, text: str) -> Terms:
        return count_terms(self.segmenter.ids(""), self.segmenter.ids(text))

    def _rows(self, pages: Sequence[Terms]) -> csr_array:
        return self._model.unit_rows(self._plain(page_matrix(pages)))

    def _plain(self, rows: csr_array) -> csr_array:
        """The rows in the words that training saw."""
        return rows if self._recut is None else csr_array((rows + rows @ self._recut).maximum(0))

    def _log_odds(self, rows: csr_array) -> Floats:
        probability = self._model.probabilities(rows)[:, self._chosen].sum(axis=1).clip(_SUREST, 1 - _SUREST)
        return np.asarray(np.log(probability / (1 - probability)), np.float64)

    def _correct(self, positives: csr_array, negatives: csr_array) -> NDArray[np.float32]:
        """Logistic regression on what the model gets wrong: scikit-learn's cannot start from given log odds."""
        from scipy.optimize import minimize

        rows = csr_array(vstack([positives, negatives]))
        signs = np.repeat([1.0, -1.0], [positives.shape[0], negatives.shape[0]])
        offsets, ids = self._log_odds(rows), np.unique(rows.indices)
        used = rows[:, ids]

        def loss(weights: Floats) -> tuple[float, Floats]:
            margins = signs * (offsets + used @ weights)
            value = np.logaddexp(0, -margins).sum() + _CORRECTION_PENALTY / 2 * weights @ weights
            return value, _CORRECTION_PENALTY * weights - used.T @ (signs * expit(-margins))

        correction = np.zeros(DIMENSIONS, np.float32)
        if len(ids):
            correction[ids] = minimize(loss, np.zeros(len(ids)), jac=True, method="L-BFGS-B").x
        return correction
