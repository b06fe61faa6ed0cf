"""From a classifier's scores to verdicts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from focused.classifiers.base import Classifier, TrainingSet, classifier_class
from focused.language.marks import has_marks
from focused.language.segmenter import Segmenter
from focused.records.page import Example, Verdict
from focused.records.terms import Arrays, Terms
from focused.topics.topic import Topic


@dataclass(frozen=True, slots=True)
class Judge:
    """One revision of a topic's classifier, with the user's word above it."""

    topic: Topic
    classifier: Classifier
    labels: Mapping[int, bool]
    revision: int = 0

    @classmethod
    def restored(
        cls, topic: Topic, segmenter: Segmenter, state: Arrays, examples: Sequence[Example], revision: int = 0
    ) -> Self:
        classifier = classifier_class(topic)(topic, segmenter)
        classifier.restore(state)
        # A label is the later word, so it overrules the topic file.
        ordered = sorted(examples, key=lambda example: example.is_label)
        return cls(topic, classifier, {each.key: each.relevant for each in ordered if each.key is not None}, revision)

    def verdicts(self, pages: Mapping[int, Terms]) -> dict[int, Verdict]:
        if not self.topic.has_subject:  # a site's own spider may want every page
            scores = [1.0] * len(pages)
        else:
            scores = self.classifier.score(list(pages.values())).tolist()
        return {key: self._verdict(key, score, pages[key]) for key, score in zip(pages, scores, strict=True)}

    def _verdict(self, key: int, score: float, page: Terms) -> Verdict:
        if key in self.labels:
            return Verdict(float(self.labels[key]), self.labels[key])
        if not has_marks(page, self.topic.required_marks):  # it may still lead to pages that have them
            return Verdict(score * self.topic.threshold / 2, False)
        return Verdict(score, score >= self.topic.threshold)


def training_set_from(
    examples: Sequence[Example], terms: Callable[[str, str], Terms], seen: Sequence[Terms] = ()
) -> TrainingSet:
    read = [(each.relevant, terms(each.title, each.text)) for each in examples if each.text is not None]
    return TrainingSet([page for yes, page in read if yes], [page for yes, page in read if not yes], seen)
