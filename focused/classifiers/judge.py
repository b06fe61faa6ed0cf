"""From a classifier's scores to verdicts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from focused.classifiers.base import Classifier, TrainingSet, classifier_class
from focused.language.marks import has_marks
from focused.language.segmenter import Segmenter
from focused.records.page import Example, Verdict
from focused.records.reason import Message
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

    def as_lead(self, key: int, verdict: Verdict, page: Terms) -> Verdict:
        """For following a page's links: a list is not kept, and may yet be on the topic."""
        threshold = self.topic.threshold
        if key in self.labels or page.page_type in self.topic.kept_types or not page.ids.size or not threshold:
            return verdict
        if not has_marks(page, self.topic.required_marks):
            return verdict
        score = min(2 * verdict.score / threshold, 1.0)
        return Verdict(score, score >= threshold)

    def why_not_kept(self, page: Terms) -> Message | None:
        """Whatever it is about."""
        if page.page_type not in self.topic.kept_types:
            if page.page_type == "list":
                return Message("it is a list, which is followed but not kept")
            return Message("its page type is not one that the topic keeps")
        if self.topic.languages and page.language and page.language not in self.topic.languages:
            return Message("its language is not one that the topic keeps")
        if not has_marks(page, self.topic.required_marks):
            return Message("it lacks a mark that the topic requires")
        return None

    def _verdict(self, key: int, score: float, page: Terms) -> Verdict:
        if key in self.labels:
            return Verdict(float(self.labels[key]), self.labels[key])
        if self.why_not_kept(page):  # it may still lead to pages that are kept
            return Verdict(score * self.topic.threshold / 2, False)
        return Verdict(score, score >= self.topic.threshold)


def training_set_from(
    examples: Sequence[Example], terms: Callable[[str, str], Terms], seen: Sequence[Terms] = ()
) -> TrainingSet:
    read = sorted((each for each in examples if each.text is not None), key=lambda each: each.is_label)
    yes, no = ([terms(each.title, each.text or "") for each in read if each.relevant == side] for side in (True, False))
    return TrainingSet(yes, no, seen, labelled_yes=sum(each.is_label and each.relevant for each in read))
