"""What every page classifier offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy.sparse import csr_array

from focused.language.segmenter import Segmenter
from focused.records.page import Page
from focused.records.plugins import load_plugin
from focused.records.terms import Arrays, Floats, Terms
from focused.topics.topic import Topic

CLASSIFIERS = {"vector-space": "focused.topics.vector_space.VectorSpace"}


@dataclass(frozen=True, slots=True)
class Lessons:
    """What there is to learn from."""

    positives: Sequence[Terms] = field(default_factory=list)  # the user's examples and labels
    negatives: Sequence[Terms] = field(default_factory=list)
    seen: Sequence[Terms] = field(default_factory=list)  # a sample of the pages fetched


class Classifier(ABC):
    """Made anew for each fit and never changed after it, so one thread can judge while another learns."""

    # Raise it when the saved state changes its meaning: stores then fit again.
    version = 1

    def __init__(self, topic: Topic, segmenter: Segmenter) -> None:
        self.topic = topic
        self.segmenter = segmenter

    @abstractmethod
    def fit(self, lessons: Lessons) -> Arrays:
        """The learned state."""

    @abstractmethod
    def restore(self, state: Arrays) -> None:
        """Take up a state that `fit` returned, in this process or another."""

    @abstractmethod
    def score(self, pages: Sequence[Terms]) -> Floats:
        """From 0 to 1 for each page; 0.5 is the border of the topic."""

    @abstractmethod
    def similarity(self, rows: csr_array) -> Floats:
        """The cosine between the topic and each row of term counts."""

    @abstractmethod
    def explain(self, page: Page, terms: Terms) -> list[tuple[str, float]]:
        """The words that weigh most in the page's score, each with its weight."""


def classifier_class(topic: Topic) -> type[Classifier]:
    return load_plugin(topic.classifier, CLASSIFIERS, Classifier)  # type: ignore[type-abstract]
