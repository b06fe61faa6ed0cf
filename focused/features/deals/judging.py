"""How good each offer really is. The list price that its shop claims plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import fmean, median

from focused.features.deals.history import DAY, Past, read_past
from focused.features.deals.matching import match_products
from focused.features.deals.screen import DEFAULT_TOLERANCE, Quote, screen
from focused.features.deals.tracking import Tracked

_UNBELIEVABLE = 0.8  # a fall that needs another shop to bear it out
_FRESH_FOR = 14 * DAY


@dataclass(eq=False)
class Deal:
    tracked: Tracked
    product: int  # the lowest id among the product's offers
    past: Past
    cycle: list[Tracked] = field(default_factory=list)  # if it is out of line: itself, then the offers that prove it
    is_far_below: bool = False  # the screen takes a shop that is misread throughout for a cheap one
    rivals: list[Tracked] = field(default_factory=list)  # those of the cycle that sell the same product
    has_jumped: bool = False  # it stood with the other shops, and has risen far above them
    is_stale: bool = False
    # Medians of the other shops that have it, in the same currency. The first leaves out their rises.
    elsewhere: Decimal | None = None
    usual_elsewhere: Decimal | None = None

    @property
    def below_usual(self) -> float | None:
        return _below(self.tracked.price, self.past.usual)

    @property
    def below_elsewhere(self) -> float | None:
        return _below(self.tracked.price, self.elsewhere)

    @property
    def discount(self) -> float | None:
        """The mean of the two, but a fall is worth no more than it gains on what the other shops usually ask."""
        own, others = self.below_usual, self.below_elsewhere
        if own is not None and own > 0:
            others = _below(self.tracked.price, self.usual_elsewhere)
        if own is None or others is None:
            return others if own is None else own
        return min(fmean([own, others]), others)

    @property
    def is_doubtful(self) -> bool:
        is_unconfirmed = self.elsewhere is None and (self.below_usual or 0) > _UNBELIEVABLE
        return bool(self.cycle) or self.is_far_below or self.has_jumped or is_unconfirmed

    @property
    def can_be_bought(self) -> bool:
        return not (self.is_doubtful or self.is_stale) and self.tracked.offer.availability != "out_of_stock"


def judge(offers: Sequence[Tracked], now: float, tolerance: float = DEFAULT_TOLERANCE) -> list[Deal]:
    """Best first. What is sold out or stale comes after the rest, and what is doubtful comes last."""
    products = []
    for members in match_products([each.offer for each in offers]):
        lowest = min(offers[at].id for at in members)
        products.append([Deal(offers[at], lowest, read_past(offers[at].history, now)) for at in members])
    deals = [deal for product in products for deal in product]
    for product in products:
        for deal in product:
            checked_at = deal.tracked.checked_at or now
            deal.is_stale = deal.tracked.is_unreachable or now - checked_at > _FRESH_FOR
            deal.has_jumped = _has_jumped(deal, product, Decimal(1 + tolerance))
    steady = [deal for deal in deals if not deal.has_jumped]
    quotes = [Quote(d.product, (d.tracked.shop, d.tracked.offer.currency), float(d.tracked.price)) for d in steady]
    for at, cycle in screen(quotes, tolerance).items():
        steady[at].cycle = [steady[other].tracked for other in cycle]
        steady[at].rivals = [
            steady[other].tracked for other in cycle[1:] if steady[other].product == steady[at].product
        ]
    for product in products:
        _compare(product)
        for deal in product:
            deal.is_far_below = (deal.below_elsewhere or 0) > 1 - (1 + tolerance) ** -2
        if any(deal.is_far_below for deal in product):
            _compare(product)
    return sorted(deals, key=lambda d: (d.is_doubtful, not d.can_be_bought, -(d.discount or 0), d.tracked.id))


def _has_jumped(deal: Deal, product: list[Deal], slack: Decimal) -> bool:
    """Between two prices the screen doubts the lower. An offer's past tells when it is the higher that is wrong."""
    own, usual = deal.tracked, deal.past.usual
    if usual is None or own.price <= usual * slack**2:
        return False
    others = [d.tracked.price for d in product if d is not deal and d.tracked.offer.currency == own.offer.currency]
    return any(usual / slack <= each <= usual * slack for each in others) and max(others) * slack < own.price


def _compare(product: list[Deal]) -> None:
    cheapest: dict[tuple[str | None, str], Deal] = {}  # by currency and shop
    for deal in sorted((deal for deal in product if deal.can_be_bought), key=lambda deal: -deal.tracked.price):
        cheapest[deal.tracked.offer.currency, deal.tracked.shop] = deal
    for deal in product:
        currency, shop = deal.tracked.offer.currency, deal.tracked.shop
        others = [each for key, each in cheapest.items() if key[0] == currency and key[1] != shop]
        pairs = [(each.tracked.price, each.past.usual or each.tracked.price) for each in others]
        deal.elsewhere = median(map(min, pairs)) if pairs else None
        deal.usual_elsewhere = median(usual for _, usual in pairs) if pairs else None


def _below(price: Decimal, reference: Decimal | None) -> float | None:
    return float(1 - price / reference) if reference else None
