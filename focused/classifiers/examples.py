"""What the user's examples, labels and negative keywords say of a page."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from focused.classifiers import keywords
from focused.classifiers.base import TrainingSet
from focused.classifiers.word_space import WordSpace, unit
from focused.language.segmenter import Segmenter
from focused.records.terms import Arrays, Floats, Meanings
from focused.topics.topic import Topic

SIGNALS = ("like", "like_in_meaning", "like_a_yes")
_OTHERS = keywords.SIGNALS.index("others")
_BENEFIT, _LEAST_MARGIN, _MOST_REJECTED = 2.5, 0.03, 500
_SPARSE = ("data", "indices", "indptr")
_MOST_LIKE = 0.3  # more would be a copy of an example. A near copy of a page labelled yes must follow that page
_OTHER_SENSE, _SLIGHT = 10.0, 0.04  # in log odds; and a likeness that is enough to rule it out
_DOUBT_WEIGHT, _SLIGHT_DOUBT = 5.0, 0.12  # so much doubt takes that from the log odds
_MOST_CHANCE_LIKENESS = 0.06
# The share of the variance that a split explains is 0.64 for one bell curve, and 1 for two points.
_CLEAN_SPLIT, _PAGES_TO_TELL = 0.8, 10


@dataclass(slots=True)
class Examples:
    """Vectors over a WordSpace, and over the word vectors' space."""

    count: Any  # of the examples
    keywords: Floats
    negative_keywords: Floats
    examples: Floats
    labels: Floats  # of the pages labelled yes
    negatives: Floats  # what sets the rejected pages apart from the others
    meaning: Floats  # of the examples
    chances: Floats  # how like the examples, and the labels, any page is
    margins: Floats  # for each rejected page: the likeness from which it counts against another
    rejected: csr_array  # a row for each page, without the keywords

    @classmethod
    def fit(
        cls,
        topic: Topic,
        segmenter: Segmenter,
        space: WordSpace,
        words: csr_array,
        meanings: Meanings,
        given: TrainingSet,
    ) -> Self:
        """The rows are those of the positives, the negatives and then the others."""
        place, positives = np.arange(words.shape[0]), len(given.positives)
        count = positives - given.labelled_yes if topic.keywords else positives
        is_example, is_free = place < count, place >= positives + len(given.negatives)
        examples, labels = (unit(_sum(words, chosen)) for chosen in (is_example, ~is_example & (place < positives)))
        meaning = unit(meanings[is_example].sum(axis=0))
        chances = [
            _chance_likeness((words @ examples)[is_free]),
            float(np.quantile((words @ labels)[is_free], 0.9)) if is_free.any() else 0.0,
        ]
        wanted, unwanted = (
            space.phrases([*map(segmenter.ids, each)]) for each in (topic.keywords, topic.negative_keywords)
        )
        is_rejected = ~is_free & (place >= positives)
        apart = (unit(_sum(words, is_rejected)) - unit(_sum(words, ~is_rejected))).clip(0) * (wanted == 0)
        rejected = csr_array(words[np.flatnonzero(is_rejected)[-_MOST_REJECTED:]].multiply(wanted == 0))
        return cls(
            np.array(count),
            unit(wanted),
            unwanted,
            examples,
            labels,
            apart,
            meaning,
            np.array(chances),
            np.full(rejected.shape[0], np.inf),
            rejected,
        )

    def set_margins(self, relevant: csr_array) -> None:
        """A rejected page is often a near miss. It counts only against pages that are unusually like it."""
        if self.rejected.shape[0]:
            usual = np.median((relevant @ self.rejected.T).toarray(), axis=0) if relevant.shape[0] else 0
            self.margins = np.full(len(self.margins), _LEAST_MARGIN) + _BENEFIT * usual

    def signals(self, words: csr_array, meanings: Meanings) -> Floats:
        """A column for each of SIGNALS. A label only ever speaks for the pages like it."""
        like, like_a_yes = np.array([self._likeness(words), words @ self.labels]) - self.chances[:, None]
        return np.column_stack([like.clip(0, _MOST_LIKE), meanings @ self.meaning, like_a_yes.clip(min=0)])

    def doubt(self, plain: csr_array, words: csr_array, by_keywords: Floats) -> Floats:
        """In log odds. A keyword may have other senses: a lone one that the examples use needs more to bear it out."""
        is_lone = (words @ (self.keywords * (self.examples > 0)) > 0) & (by_keywords[:, _OTHERS] == 0)
        against = 2 * (plain @ self.negative_keywords)
        if self.rejected.shape[0] and words.shape[0]:
            against += ((words @ self.rejected.T).toarray() - self.margins).max(axis=1).clip(0)
        other_sense = is_lone * (1 - self._likeness(words) / _SLIGHT).clip(0)
        return np.asarray(_DOUBT_WEIGHT * (against / _SLIGHT_DOUBT) ** 2 + _OTHER_SENSE * other_sense)

    def _likeness(self, words: csr_array) -> Floats:
        return np.asarray(words @ (self.examples * (self.keywords == 0)))

    @property
    def named(self) -> Floats:
        return (0.7 if self.count else 1) * self.keywords - self.negative_keywords

    @property
    def direction(self) -> Floats:
        return (0.3 if self.keywords.any() else 0.7) * unit(self.examples + self.labels) - self.negatives

    def state(self) -> Arrays:
        rejected = {f"rejected_{name}": getattr(self.rejected, name) for name in _SPARSE}
        return {f"told_{field.name}": getattr(self, field.name) for field in fields(self)[:-1]} | rejected

    @classmethod
    def restored(cls, state: Mapping[str, Any]) -> Self:
        values, parts = (
            [state[f"told_{each.name}"] for each in fields(cls)[:-1]],
            [state[f"rejected_{n}"] for n in _SPARSE],
        )
        values.append(csr_array(tuple(parts), shape=(len(parts[-1]) - 1, len(state["told_keywords"]))))
        return cls(*values)


def _sum(words: csr_array, weights: np.ndarray) -> Floats:
    return np.asarray(words.T @ weights.astype(np.float32))


def _chance_likeness(likeness: Floats) -> float:
    """How like the examples a page is for sharing their language, or their site's template.

    That is taken to be little, since every page may be relevant, unless the pages fall into two clear groups.
    """
    if len(likeness) >= _PAGES_TO_TELL:
        low, _, between = _split(likeness)
        if between > _CLEAN_SPLIT * likeness.var():
            return low
    return min(float(np.quantile(likeness, 0.25)), _MOST_CHANCE_LIKENESS) if len(likeness) else 0.0


def _split(values: Floats) -> tuple[float, float, float]:
    """Otsu's method: the means of the two sides with the most variance between them, and that variance."""
    ordered = np.sort(values.astype(np.float64))
    below = np.arange(1, len(ordered))
    sums = np.cumsum(ordered)[:-1]
    low, high = sums / below, (ordered.sum() - sums) / below[::-1]
    between = below * below[::-1] * (high - low) ** 2 / len(ordered) ** 2
    best = np.argmax(between)
    return float(low[best]), float(high[best]), float(between[best])
