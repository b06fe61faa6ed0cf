"""The default classifier: the user's words pick out the first pages, and those teach it the topic's other words.

A page is a few signals that mean the same for any topic, such as a keyword in its tags, or its likeness to the pages
that are believed to be relevant. Each round weighs them, and the next believes what it said.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from focused.classifiers import examples, keywords
from focused.classifiers.base import Classifier, TrainingSet
from focused.classifiers.centroids import Centroids, shares_of
from focused.classifiers.embeddings import learned_embedding, meanings_of, stated_embedding
from focused.classifiers.examples import Examples
from focused.classifiers.filing import Filing
from focused.classifiers.keywords import keywords_of
from focused.classifiers.weighing import fair, log_odds, shipped_weights
from focused.classifiers.word_space import WordSpace, unit
from focused.language.meaning import Encoder
from focused.language.vectors import page_matrix, row_sums
from focused.language.word_vectors import word_vectors
from focused.records.page import Page
from focused.records.terms import Arrays, Floats, Meanings, Terms

_SPACES = ("words", "meanings", "names")
TOLD = ("one", *keywords.SIGNALS, *Filing.SIGNALS, *examples.SIGNALS)
ROUNDS = 3
# Any two words of one trade are close in meaning, so these count from what is usual in the crawl.
_RELATIVE = [TOLD.index(name) for name in ("meaning", "title_meaning", "tags_meaning", "list_meaning")]
_USUAL_QUANTILE, _USUAL_MEANING, _FEW_PAGES = 0.3, 0.15, 5
_NAMES = (0, 1, 0, 1)  # as weights of the fields: the title and the tags
_LABEL_WEIGHT = 3.0  # in pages that it labelled itself
_LEARNED_SHARE, _SLIGHT_CONTRAST = 0.5, 0.2  # of the direction that links are compared with
# What an embedding model's cosine adds to the log odds, above and below its usual value for a page near the topic.
_EMBEDDING_WEIGHT, _NEAR_EMBEDDING = 8.0, 0.3


class _Batch(NamedTuple):
    """Pages as vectors. The first three are unit vectors in _SPACES."""

    words: csr_array  # TF-IDF
    meanings: Meanings
    names: csr_array
    plain: csr_array
    by_keywords: Floats
    pages: Sequence[Terms]


class SelfTraining(Classifier):
    version = 2

    def fit(self, training_set: TrainingSet) -> Arrays:
        for _ in self.rounds(training_set):
            pass
        learned = {"gists": self._embeddings, "usual": self._usual, "shares": self._own}
        for space, each in zip(_SPACES, self._centroids, strict=True):
            learned |= {f"{space}_centres": each.centres, f"{space}_levels": each.levels}
        return self._space.state() | self._filing.state() | self._examples.state() | learned

    def rounds(self, given: TrainingSet) -> Iterator[Floats]:
        """Yields the signals of each round, for the labelled pages and then the others. Lists teach nothing."""
        labelled = [*given.positives, *given.negatives]
        known = set(map(_digest, labelled))
        pages = labelled + [each for each in given.seen if each.page_type != "list" and _digest(each) not in known]
        is_free, truth = np.arange(len(pages)) >= len(labelled), np.arange(len(pages)) < len(given.positives)
        self._keywords, rows = keywords_of(tuple(self.topic.keywords), self.segmenter), page_matrix(pages)
        self._space = WordSpace.of(rows, self.segmenter.runs(self.topic.keywords + self.topic.negative_keywords).ids)
        batch = self._batch(pages, rows)
        self._filing = Filing.fit(self._keywords, given.seen, batch.by_keywords)
        self._examples = Examples.fit(self.topic, self.segmenter, self._space, batch.words, batch.meanings, given)
        embeddings = meanings_of(pages, self.encoder.size) if self.encoder else np.empty((len(pages), 0), np.float32)
        stated = stated_embedding(self.topic, self.encoder, embeddings[truth]) if self.encoder else np.empty(0)
        self._embeddings = np.array([stated, stated])
        self._usual = np.zeros(len(_RELATIVE))
        self._usual = np.array([_usual(column) for column in self._told(batch)[is_free][:, _RELATIVE].T])
        signals = told = self._told(batch)
        for number in range(ROUNDS - 1):
            yield signals
            if not number:
                self._examples.set_margins(
                    batch.words[np.where(is_free, self._scores(signals, batch, 0) >= 0.5, truth)]
                )
            belief = np.where(is_free, self._scores(signals, batch, number), truth)
            # Sharpened, so that the many pages that are surely off the topic have no say in what it is.
            belief = belief**2 / (belief**2 + (1 - belief) ** 2)
            sides = np.column_stack([belief, 1 - belief]) * np.where(is_free, 1, _LABEL_WEIGHT)[:, None]
            shares = shares_of(sides)
            self._centroids = [Centroids.fit(vectors, shares, sides) for vectors in batch[:3]]
            signals = np.hstack([told, self._learned(batch, shares)])
        yield signals
        self._embeddings[1] = learned_embedding(embeddings, shares[:, 0] - shares[:, 1])  # it helps only with links
        self._own = np.column_stack([list(map(_digest, pages)), shares])

    def restore(self, state: Arrays) -> None:
        arrays: dict[str, Any] = {name: np.asarray(values) for name, values in state.items()}
        self._space, self._keywords = WordSpace.restored(state), keywords_of(tuple(self.topic.keywords), self.segmenter)
        self._filing, self._examples = Filing.restored(arrays), Examples.restored(arrays)
        self._embeddings, self._usual = arrays["gists"], arrays["usual"]
        self._centroids = [Centroids(arrays[f"{space}_centres"], arrays[f"{space}_levels"]) for space in _SPACES]
        self._shares = {int(row[0]): row[1:] for row in arrays["shares"]}
        in_words, in_meanings, _ = (unit(each.direction, _SLIGHT_CONTRAST) for each in self._centroids)
        self._others = _LEARNED_SHARE * in_words + self._examples.direction
        self._direction = unit(unit(self._others) + unit(self._examples.named))
        self._meanings = np.array([unit(self._keywords.meaning + self._examples.meaning), in_meanings]).T

    def score(self, pages: Sequence[Terms]) -> Floats:
        batch = self._batch(pages, page_matrix(pages))
        shares = np.array([self._shares.get(_digest(page), np.zeros(3)) for page in pages]).reshape(-1, 3)
        return fair(self._scores(np.hstack([self._told(batch), self._learned(batch, shares)]), batch, ROUNDS - 1))

    def similarity(self, rows: csr_array) -> Floats:
        return self.leaning(rows).clip(min=0)

    def leaning(self, rows: csr_array) -> Floats:
        columns = self._space.columns[rows.indices]
        weights = rows.data * self._space.idf[columns]
        return row_sums(rows, weights * self._direction[columns]) / np.sqrt(row_sums(rows, weights**2) + 1e-9)

    def affinity(self, rows: csr_array) -> Floats:
        return np.asarray(word_vectors().of_rows(rows) @ self._meanings)

    def explain(self, page: Page, terms: Terms) -> list[tuple[str, float]]:
        vectors = self._space.vectors(page_matrix([terms]))
        columns = vectors.plain.indices
        weights = vectors.plain.data * self._examples.named[columns] + vectors.weighted.data * self._others[columns]
        spellings = self.segmenter.spellings("\n".join([page.title, *page.tags, page.text]))
        found = [(spellings.get(int(terms.ids[at])), float(weights[at])) for at in np.argsort(-np.abs(weights))[:20]]
        return sorted([(word, weight) for word, weight in found if word and weight][:10], key=lambda pair: -pair[1])

    @property
    def starting_point(self) -> str:
        """Each has weights of its own. A label does not change it, so it cannot upset the other verdicts."""
        return "examples" if not self.topic.keywords else "both" if self._examples.count else "keywords"

    def _topic_embedding(self, encoder: Encoder) -> Floats:
        return unit(self._embeddings.sum(axis=0))

    def _weights(self, number: int) -> Floats:
        return shipped_weights()[f"{self.starting_point}{number}"]

    def _batch(self, pages: Sequence[Terms], rows: csr_array) -> _Batch:
        vectors, (meanings, by_keywords) = self._space.vectors(rows), self._keywords.read(pages, rows)
        names = self._space.vectors(page_matrix(pages, _NAMES, sparse=True)).weighted
        return _Batch(vectors.weighted, meanings, names, vectors.plain, by_keywords, pages)

    def _told(self, batch: _Batch) -> Floats:
        filed = self._filing.signals(batch.pages, batch.by_keywords)
        like = self._examples.signals(batch.words, batch.meanings)
        told = np.column_stack([np.ones(len(batch.pages)), batch.by_keywords, filed, like])
        told[:, _RELATIVE] -= self._usual * (told[:, _RELATIVE] != 0)
        return told

    def _learned(self, batch: _Batch, shares: Floats) -> Floats:
        """The share of relevant pages is no signal: it would feed on itself."""
        return np.hstack([each.signals(vectors, shares) for each, vectors in zip(self._centroids, batch, strict=False)])

    def _scores(self, signals: Floats, batch: _Batch, number: int) -> Floats:
        odds = log_odds(signals, self._weights(number))
        odds -= self._examples.doubt(batch.plain, batch.words, batch.by_keywords)
        if self.encoder:
            odds += _EMBEDDING_WEIGHT * (
                meanings_of(batch.pages, self.encoder.size) @ self._embeddings[0] - _NEAR_EMBEDDING
            )
        return np.asarray(expit(odds))


def _usual(values: Floats) -> float:
    """0 stands for a page that has no such words."""
    count = len(values := values[values != 0])
    seen = float(np.quantile(values, _USUAL_QUANTILE)) if count else 0.0
    return (count * seen + _FEW_PAGES * _USUAL_MEANING) / (count + _FEW_PAGES)


def _digest(page: Terms) -> int:
    """An example comes without its key, and is known by its words."""
    return crc32(page.ids.tobytes())
