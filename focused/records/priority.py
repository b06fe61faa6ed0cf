"""The order of the queue."""

from enum import IntEnum
from math import inf
from typing import NamedTuple


class Tier(IntEnum):
    """Every request of a higher tier goes first. Only links are scored."""

    LINK = 0
    DUE = 1  # a revisit, or what a feature wants now
    SEED = 2
    EXAMPLE = 3


class Priority(NamedTuple):
    tier: int
    score: float = 0.0


NOTHING = Priority(-1, -inf)  # of an empty queue

# A positive bonus is added to the strategy's score, and a negative one divides it. These are for links that:
SUSPECT = -1e5  # may lead into a trap, to a site's tools or to another language
UNEARNED = -1e6  # only copies have, until another page speaks for them
