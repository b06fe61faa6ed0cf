"""The default classifier: the user's words pick out the first pages, and those teach it the topic's other words.

A page's raw score is what the keywords and examples say of it, plus what was learned. The decision threshold is
where the raw scores of the crawl's pages split best in two, and a score is a raw score as measured by that threshold.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from focused.classifiers.base import Classifier, TrainingSet
from focused.classifiers.embeddings import learned_embedding, meanings_of, stated_embedding
from focused.classifiers.threshold import chance_likeness, decision_threshold, scores_of
from focused.classifiers.word_space import Vectors, WordSpace, unit
from focused.language.meaning import Encoder
from focused.language.vectors import page_matrix, row_maxima, row_sums
from focused.records.page import Page
from focused.records.terms import Arrays, Floats, Meanings, Terms

_EXAMPLES_BESIDE_KEYWORDS, _EXAMPLES_ALONE = 0.3, 0.7
_LEARNED_SHARE = 0.5
# With an embedding model. The cosines of meanings run higher than those of words.
_WORDS_SHARE, _EMBEDDING_SHARE, _CHANCE_EMBEDDING = 0.5, 0.25, 0.2
_ROUNDS = 2
_LABEL_WEIGHT = 3.0  # in pages that it labelled itself
_FEW_PAGES, _SLIGHT_CONTRAST = 2.0, 0.2  # less than these teaches less
_FEW_OFF_TOPIC = 0.1  # as a share of the pages
_HALVING_DOUBT = 0.12
_BY_KEYWORDS, _BY_EXAMPLES = 2.0, 4.0  # how far they bear out a keyword
_WORD_VECTORS = ("keywords", "examples", "learned", "negative_keywords", "negative_examples")


class SelfTraining(Classifier):
    def fit(self, training_set: TrainingSet) -> Arrays:
        labelled = [*training_set.positives, *training_set.negatives]
        known = set(map(_digest, labelled))
        pages = labelled + [page for page in training_set.seen if _digest(page) not in known]
        counts = page_matrix(pages)
        self._space = WordSpace.of(counts, self.segmenter.runs(self.topic.keywords + self.topic.negative_keywords).ids)
        vectors = self._space.vectors(counts)
        place = np.arange(len(pages))
        is_positive, is_free = place < len(training_set.positives), place >= len(labelled)
        is_negative = ~is_positive & ~is_free
        self._take_the_users_word(vectors, is_positive, is_free)
        meanings = self._meanings(pages)
        self._stated = (
            stated_embedding(self.topic, self.encoder, meanings[is_positive]) if self.encoder else np.empty(0)
        )
        self._learned_embedding = np.zeros_like(self._stated)
        self._own_part = np.zeros(len(pages))
        told = raw = self._told(vectors, meanings)
        for _ in range(_ROUNDS if is_free.any() else 0):
            self._take_negatives(vectors, is_negative, is_positive if is_positive.any() else is_free * raw.clip(0))
            raw = self._doubted(raw, vectors)
            belief = np.where(is_free, scores_of(raw, decision_threshold(raw[is_free])), is_positive)
            # Sharpened, so that the many pages that are surely off the topic have no say in what it is.
            belief = belief**2 / (belief**2 + (1 - belief) ** 2)
            raw = told + self._learn(vectors, meanings, belief, np.where(is_free, 1, _LABEL_WEIGHT))
        if not is_free.any():
            self._take_negatives(vectors, is_negative, is_positive)
        self._threshold = decision_threshold(self._doubted(raw, vectors)[is_free])
        levels = np.array([self._chance, self._middle, self._threshold])
        embeddings = np.array([self._stated, self._learned_embedding])
        own = np.column_stack([[_digest(page) for page in pages], self._own_part])[is_free]
        return self._space.state() | self._words | {"own_parts": own, "levels": levels, "gists": embeddings}

    def restore(self, state: Arrays) -> None:
        self._space = WordSpace.restored(state)
        self._words: dict[str, Floats] = {name: np.asarray(state[name]) for name in _WORD_VECTORS}
        self._chance, self._middle, self._threshold = map(float, state["levels"])
        self._stated, self._learned_embedding = np.asarray(state["gists"], np.float64)
        self._own_parts = dict(np.asarray(state["own_parts"]).tolist())
        named = self._words["keywords"] - self._words["negative_keywords"]
        others = self._words["examples"] + self._words["learned"] - self._words["negative_examples"]
        self._direction = unit(unit(others) + unit(named))

    def score(self, pages: Sequence[Terms]) -> Floats:
        vectors, meanings = self._space.vectors(page_matrix(pages)), self._meanings(pages)
        raw = self._told(vectors, meanings) + vectors.weighted @ self._words["learned"] - self._middle
        raw -= [self._own_parts.get(_digest(page), 0.0) for page in pages]
        return scores_of(self._doubted(raw, vectors), self._threshold)

    def similarity(self, rows: csr_array) -> Floats:
        return self.leaning(rows).clip(min=0)

    def leaning(self, rows: csr_array) -> Floats:
        columns = self._space.columns[rows.indices]
        weights = rows.data * self._space.idf[columns]
        return row_sums(rows, weights * self._direction[columns]) / np.sqrt(row_sums(rows, weights**2) + 1e-9)

    def explain(self, page: Page, terms: Terms) -> list[tuple[str, float]]:
        vectors, words = self._space.vectors(page_matrix([terms])), self._words
        named = words["keywords"] - words["negative_keywords"]
        others = words["examples"] + words["learned"] - words["negative_examples"]
        columns = vectors.plain.indices
        weights = vectors.plain.data * named[columns] + vectors.weighted.data * others[columns]
        spellings = self.segmenter.spellings(f"{page.title}\n{page.text}")
        found = [(spellings.get(int(terms.ids[at])), float(weights[at])) for at in np.argsort(-np.abs(weights))[:20]]
        return sorted([(word, weight) for word, weight in found if word and weight][:10], key=lambda pair: -pair[1])

    def _topic_embedding(self, encoder: Encoder) -> Floats:
        return unit(self._stated + self._learned_embedding)

    def _meanings(self, pages: Sequence[Terms]) -> Meanings:
        return meanings_of(pages, self.encoder.size) if self.encoder else np.empty((len(pages), 0), np.float32)

    def _take_the_users_word(self, vectors: Vectors, is_positive: np.ndarray, is_free: np.ndarray) -> None:
        space, topic = self._space, self.topic
        self._words = {name: np.zeros(len(space.idf), np.float32) for name in _WORD_VECTORS}
        keywords = unit(space.phrases([self.segmenter.ids(word) for word in topic.keywords]))
        examples = unit(_weighted_sum(vectors, is_positive))
        likeness = (vectors.weighted @ examples)[is_free]
        share = 0 if not is_positive.any() else _EXAMPLES_BESIDE_KEYWORDS if keywords.any() else _EXAMPLES_ALONE
        self._words["keywords"], self._words["examples"] = (1 - share) * keywords, share * examples
        self._words["negative_keywords"] = space.phrases([self.segmenter.ids(word) for word in topic.negative_keywords])
        self._chance, self._middle = share * chance_likeness(likeness), 0.0

    def _take_negatives(self, vectors: Vectors, is_negative: np.ndarray, wanted: np.ndarray) -> None:
        """Only what sets the negative examples apart speaks against a page: they are often near misses."""
        if is_negative.any():
            apart = unit(_weighted_sum(vectors, is_negative)) - unit(_weighted_sum(vectors, wanted))
            self._words["negative_examples"] = apart.clip(min=0) * (self._words["keywords"] == 0)

    def _told(self, vectors: Vectors, meanings: Meanings) -> Floats:
        by_words = self._told_by_words(vectors)
        if self.encoder is None:
            return by_words
        return np.asarray(
            _WORDS_SHARE * by_words + _EMBEDDING_SHARE * (meanings @ self._stated - _CHANCE_EMBEDDING).clip(0)
        )

    def _told_by_words(self, vectors: Vectors) -> Floats:
        """A keyword may have other senses. One that the examples use counts only as far as other words bear it out."""
        plain, keywords, examples = vectors.plain, self._words["keywords"], self._words["examples"]
        named = plain @ keywords
        if not examples.any():
            return np.asarray(named, np.float64)
        columns = plain.indices
        found, like = plain.data * keywords.take(columns), examples.take(columns)
        chief = row_maxima(plain, found * (like > 0))
        alike = row_sums(plain, vectors.weighted.data * like * (found == 0))
        others = named - chief
        borne_out = np.minimum(chief, _BY_KEYWORDS * others + _BY_EXAMPLES * alike)
        return np.asarray(others + borne_out + alike - self._chance)

    def _doubted(self, raw: Floats, vectors: Vectors) -> Floats:
        if not (self.topic.negative_keywords or self._words["negative_examples"].any()):
            return raw
        doubt = 2 * (vectors.plain @ self._words["negative_keywords"])
        doubt += vectors.weighted @ self._words["negative_examples"]
        return np.asarray(np.minimum(raw, raw / (1 + (doubt / _HALVING_DOUBT) ** 2)))

    def _learn(self, vectors: Vectors, meanings: Meanings, belief: Floats, weights: Floats) -> Floats:
        """Rocchio: the centroid of the relevant pages less that of the others. Return what it adds to each page."""
        # Ridge regression ranks the pages as well, but gives a worse decision threshold.
        # A centroid of few pages is drawn towards that of all.
        yes, no = (side * weights + _FEW_PAGES / len(belief) for side in (belief, 1 - belief))
        shares = yes / yes.sum() - no / no.sum()
        contrast = _weighted_sum(vectors, shares)
        scale = _LEARNED_SHARE / max(float(np.linalg.norm(contrast)), _SLIGHT_CONTRAST)
        # When nearly all is on the topic, the contrast is the quirks of a few pages, and would condemn good ones.
        scale *= min(float(np.mean(belief < 0.5)) / _FEW_OFF_TOPIC, 1.0)
        self._words["learned"] = scale * contrast
        self._learned_embedding = learned_embedding(meanings, shares)  # it helps with links, but not with pages
        # No page may vouch for itself: an average page takes its place.
        like_all = vectors.weighted @ _weighted_sum(vectors, np.full(len(belief), 1 / len(belief)))
        self._own_part = scale * shares * (1 - like_all)
        added = vectors.weighted @ self._words["learned"] - self._own_part
        unsure = belief * (1 - belief)
        self._middle = float(added @ unsure / (unsure.sum() + 1e-9))
        return np.asarray(added - self._middle)


def _digest(page: Terms) -> int:
    """Pages come without their keys, and are known by their words."""
    return crc32(page.ids.tobytes())


def _weighted_sum(vectors: Vectors, weights: np.ndarray) -> Floats:
    return np.asarray(vectors.weighted.T @ weights.astype(np.float32))
