"""Where a topic ends, as the crawl's own pages show it."""

import numpy as np

from focused.records.terms import Floats

# A crawl may hold no relevant page or nothing else, and still splits in two. So the threshold keeps within limits.
_LOWEST_THRESHOLD, _HIGHEST_THRESHOLD = 0.06, 0.1
_ALL_ON_TOPIC = 0.07  # when even the weaker side is this strong, the split runs through the topic
_STEEPNESS = 3.0
_MOST_CHANCE_LIKENESS = 0.06
# The share of the variance that a split explains is 0.64 for one bell curve, and 1 for two points.
_CLEAN_SPLIT, _PAGES_TO_TELL = 0.8, 10


def decision_threshold(raw_scores: Floats) -> float:
    if len(raw_scores) < 2:
        return _HIGHEST_THRESHOLD
    low, high, _ = _split(raw_scores)
    if low > _ALL_ON_TOPIC:
        return _LOWEST_THRESHOLD
    return float(np.clip((low + high) / 2, _LOWEST_THRESHOLD, _HIGHEST_THRESHOLD))


def scores_of(raw_scores: Floats, threshold: float) -> Floats:
    """0.05 for a raw score of 0, 0.5 at the threshold, and 0.95 at twice that."""
    return np.asarray(0.5 + 0.5 * np.tanh(_STEEPNESS / 2 * (raw_scores / threshold - 1)), np.float64)


def chance_likeness(likeness: Floats) -> float:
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
