"""What an offer's own earlier prices say about today's."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from focused.features.deals.tracking import PricePoint

DAY = 86400
_MEMORY = 90 * DAY
_JUST_BEFORE = 30 * DAY
_RAISE = Decimal("1.05")


class Past(NamedTuple):
    usual: Decimal | None = None  # None without an earlier price
    raised_to: Decimal | None = None  # the price that was put up just before the sale


def read_past(history: Sequence[PricePoint], now: float) -> Past:
    *earlier, current = history
    if not earlier or now - current.since > _MEMORY:  # a price that has stood so long is the usual one
        return Past()
    peak = len(earlier) - 1
    while peak and earlier[peak - 1].price > earlier[peak].price:  # a sale may come in steps
        peak -= 1
    rise = peak
    while rise > 1 and earlier[rise - 2].price < earlier[rise - 1].price < earlier[rise].price:  # and so may a raise
        if current.since - earlier[rise - 1].since > _JUST_BEFORE:
            break
        rise -= 1
    if peak and earlier[-1].price > current.price and history[peak + 1].since - earlier[peak].since <= _JUST_BEFORE:
        before = _usual(history[: rise + 1])
        if earlier[peak].price >= before * _RAISE:
            return Past(before, earlier[peak].price)
    return Past(_usual(history))


def _usual(history: Sequence[PricePoint]) -> Decimal:
    """The median by time of the prices before the last, over the days that are remembered."""
    opening = history[-1].since - _MEMORY
    spans = sorted((a.price, max(b.since - max(a.since, opening), 0)) for a, b in pairwise(history))
    rest = sum(length for _, length in spans) / 2
    for price, length in spans:
        if (rest := rest - length) <= 0:
            return price
    return spans[-1][0]
