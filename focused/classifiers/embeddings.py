"""The topic as a direction in the space of an embedding model."""

from collections.abc import Sequence

import numpy as np

from focused.classifiers.word_space import unit
from focused.language.meaning import Encoder
from focused.records.terms import Floats, Meanings, Terms
from focused.topics.topic import Topic

_AGAINST = 0.5
_SLIGHT_CONTRAST = 0.2


def meanings_of(pages: Sequence[Terms], size: int) -> Meanings:
    rows = [page.meaning if len(page.meaning) == size else np.zeros(size) for page in pages]
    return np.array(rows, np.float32).reshape(len(pages), size)


def stated_embedding(topic: Topic, encoder: Encoder, positives: Meanings) -> Floats:
    """What the user's keywords and examples mean."""

    def of(words: list[str]) -> Floats:
        """Together the words tell one another's senses; apart, none is lost at the end of a long list."""
        return (
            unit(encoder([", ".join(words)])[0] + unit(encoder(words).sum(axis=0))) if words else np.zeros(encoder.size)
        )

    return unit(unit(2 * of(topic.keywords) + unit(positives.sum(axis=0))) - _AGAINST * of(topic.negative_keywords))


def learned_embedding(pages: Meanings, shares: Floats) -> Floats:
    """What sets the pages with positive shares apart from those with negative ones."""
    return unit(np.asarray(shares @ pages, np.float64), _SLIGHT_CONTRAST)
