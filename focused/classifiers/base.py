"""What every page classifier offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from focused.classifiers.embeddings import meanings_of, stated_embedding
from focused.language.meaning import Encoder
from focused.language.segmenter import Segmenter
from focused.language.vectors import term_matrix
from focused.language.word_vectors import word_vectors
from focused.records.page import Page
from focused.records.plugins import load_plugin
from focused.records.terms import Arrays, Floats, Meanings, Terms
from focused.topics.topic import Topic

CLASSIFIERS = {
    "vector-space": "focused.classifiers.vector_space.VectorSpace",
    "self-training": "focused.classifiers.self_training.SelfTraining",
    "trained": "focused.classifiers.trained.Trained",
    "ontology-net": "focused.classifiers.ontology_net.OntologyNet",
}


@dataclass(frozen=True, slots=True)
class TrainingSet:
    """What there is to learn from."""

    positives: Sequence[Terms] = field(default_factory=list)  # the user's examples and labels
    negatives: Sequence[Terms] = field(default_factory=list)
    seen: Sequence[Terms] = field(default_factory=list)  # a sample of the pages fetched
    model: Arrays | None = None  # the store's copy of the topic's model file
    labelled_yes: int = 0  # how many of the positives, the last, are labels


class Classifier(ABC):
    """Made anew for each fit and never changed after it, so one thread can judge while another learns."""

    # Raise it when the saved state changes its meaning: stores then fit again.
    version = 1

    def __init__(self, topic: Topic, segmenter: Segmenter) -> None:
        self.topic = topic
        self.segmenter = segmenter
        self.encoder = segmenter.encoder if topic.is_semantic else None

    @abstractmethod
    def fit(self, training_set: TrainingSet) -> Arrays:
        """The learned state."""

    @abstractmethod
    def restore(self, state: Arrays) -> None:
        """Take up a state that `fit` returned, in this process or another."""

    @abstractmethod
    def score(self, pages: Sequence[Terms]) -> Floats:
        """From 0 to 1 for each page; 0.5 is the decision threshold."""

    @abstractmethod
    def similarity(self, rows: csr_array) -> Floats:
        """The cosine between the topic and each row of term counts."""

    def leaning(self, rows: csr_array) -> Floats:
        """Like `similarity`, but below 0 where the words speak against the topic."""
        return self.similarity(rows)

    def affinity(self, rows: csr_array) -> Floats:
        """By the word vectors, each row's cosine with what the user said, and with what was learned."""
        stated = word_vectors().of_rows(rows) @ self._keyword_meaning
        return np.column_stack([stated, stated])

    @cached_property
    def _keyword_meaning(self) -> Meanings:
        return word_vectors().of_phrases(self.topic.keywords)

    def closeness(self, texts: Sequence[str]) -> Floats:
        """The cosine between the meaning of the topic and that of each text. 0 unless the topic is semantic."""
        if self.encoder is None:
            return np.zeros(len(texts))
        return np.asarray(self.encoder(texts) @ self._topic_embedding(self.encoder), np.float64)

    def _topic_embedding(self, encoder: Encoder) -> Floats:
        return stated_embedding(self.topic, encoder, meanings_of([], encoder.size))

    @abstractmethod
    def explain(self, page: Page, terms: Terms) -> list[tuple[str, float]]:
        """The words that weigh most in the page's score, each with its weight."""

    def learned_words(self, pages: Sequence[Page], limit: int) -> list[tuple[str, float]]:
        """The words that mean the topic most. Weights belong to hashes, so pages are needed to spell them."""
        spellings = self.segmenter.spellings("\n".join(f"{page.title}\n{page.text}" for page in pages))
        ids = np.array(list(spellings), np.uint32)
        weights = self.similarity(term_matrix(ids))
        return [(spellings[int(ids[at])], float(weights[at])) for at in np.argsort(-weights)[:limit] if weights[at] > 0]


def classifier_class(topic: Topic) -> type[Classifier]:
    name = "trained" if topic.model and "classifier" not in topic.model_fields_set else topic.classifier
    return load_plugin(name, CLASSIFIERS, Classifier)  # type: ignore[type-abstract]
