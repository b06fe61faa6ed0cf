"""From a page's signals to the log odds that it is relevant."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from focused.records.shipped import load_arrays
from focused.records.terms import Floats

# In training. F1 is highest at a threshold below one half, and this moves that threshold to one half.
RELEVANT_WEIGHT = 2


def log_odds(signals: Floats, weights: Floats) -> Floats:
    """A network with one hidden layer. Only its biases are negative, so no signal ever lowers a score.

    The first column of `weights` is linear, and each other is a hidden unit. The last row weighs those units.
    """
    sums = signals @ weights[:-1]
    return np.asarray(sums[:, 0] + np.tanh(sums[:, 1:]) @ weights[-1, 1:])


def fair(scores: Floats) -> Floats:
    """Takes RELEVANT_WEIGHT back from the pages well below one half, so that they pass on no false hope."""
    weight = np.interp(scores, [0.2, 0.5], [RELEVANT_WEIGHT, 1])
    return np.asarray(scores / (scores + weight * (1 - scores)))


@cache
def shipped_weights() -> Mapping[str, Floats]:
    """models/verdict/train.py fitted them on other topics. They know no word and no site."""
    return load_arrays("verdict")
