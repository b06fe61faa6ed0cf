"""The geometry of a price history, in a box of 100 by 100 that the page stretches."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from focused.features.deals.dashboard.api import DealRow

_STEPS = 4
_APART = 1.6  # between lines at one price, in hundredths of the height


@dataclass(frozen=True, slots=True)
class PriceChart:
    lines: list[tuple[DealRow, str]]  # an offer, and the points of its line
    y_ticks: list[tuple[float, Decimal]]  # place, price
    start: datetime
    end: datetime


def price_chart(offers: Sequence[DealRow], now: datetime) -> PriceChart:
    """A price holds until the next, so the lines are steps. The offers share a currency."""
    points = [point for offer in offers for point in offer.history]
    low, high = min(point.price for point in points), max(point.price for point in points)
    step = _round_step(max(high - low, high / 10) / _STEPS)
    low, high = low // step * step, (high // step + 1) * step
    start = min(point.since for point in points)
    end = max(now, *(point.since + timedelta(seconds=1) for point in points))

    def height(price: Decimal) -> float:
        return round(float(100 * (high - price) / (high - low)), 2)

    def line(offer: DealRow) -> str:
        places, corners = [*(100 * (point.since - start) / (end - start) for point in offer.history), 100], []
        for at, point in enumerate(offer.history):
            level = [each for each in offers if any(other.price == point.price for other in each.history)]
            shift = _APART * (next(rank for rank, each in enumerate(level) if each is offer) - (len(level) - 1) / 2)
            corners += [f"{x:.2f},{height(point.price) + shift:.2f}" for x in places[at : at + 2]]
        return " ".join(corners)

    ticks = [low + step * count for count in range(int((high - low) / step) + 1)]
    return PriceChart([(offer, line(offer)) for offer in offers], [(height(t), t) for t in ticks], start, end)


def _round_step(least: Decimal) -> Decimal:
    power = Decimal(1).scaleb(least.adjusted())
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
