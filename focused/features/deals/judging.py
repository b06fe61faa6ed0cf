"""How good each offer really is. The list price that its shop claims plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import fmean, median

from focused.features.deals.history import Past, read_past
from focused.features.deals.matching import match_products
from focused.features.deals.screen import DEFAULT_TOLERANCE, Quote, screen
from focused.features.deals.tracking import Tracked

_UNBELIEVABLE = 0.8  # a fall that needs another shop to bear it out


@dataclass(eq=False)
class Deal:
    tracked: Tracked
    product: int  # the lowest id among the product's offers
    past: Past
    cycle: list[Tracked] = field(default_factory=list)  # if it is out of line: itself, then the offers that prove it
    is_far_below: bool = False  # the screen takes a shop that is misread throughout for a cheap one
    elsewhere: Decimal | None = None  # the median of the other shops that have it, in the same currency

    @property
    def below_usual(self) -> float | None:
        return _below(self.tracked.price, self.past.usual)

    @property
    def below_elsewhere(self) -> float | None:
        return _below(self.tracked.price, self.elsewhere)

    @property
    def discount(self) -> float | None:
        """The mean of the two, but a fall is worth no more than it gains on the other shops."""
        own, others = self.below_usual, self.below_elsewhere
        if own is None or others is None:
            return others if own is None else own
        return min(fmean([own, others]), others)

    @property
    def is_doubtful(self) -> bool:
        is_unconfirmed = self.elsewhere is None and (self.below_usual or 0) > _UNBELIEVABLE
        return bool(self.cycle) or self.is_far_below or is_unconfirmed

    @property
    def can_be_bought(self) -> bool:
        return not self.is_doubtful and self.tracked.offer.availability != "out_of_stock"


def judge(offers: Sequence[Tracked], now: float, tolerance: float = DEFAULT_TOLERANCE) -> list[Deal]:
    """Best first. What is sold out comes after the rest, and what is doubtful comes last."""
    products = []
    for members in match_products([each.offer for each in offers]):
        lowest = min(offers[at].id for at in members)
        products.append([Deal(offers[at], lowest, read_past(offers[at].history, now)) for at in members])
    deals = [deal for product in products for deal in product]
    quotes = [Quote(d.product, (d.tracked.shop, d.tracked.offer.currency), float(d.tracked.price)) for d in deals]
    for at, cycle in screen(quotes, tolerance).items():
        deals[at].cycle = [deals[other].tracked for other in cycle]
    for product in products:
        _compare(product)
        for deal in product:
            deal.is_far_below = (deal.below_elsewhere or 0) > 1 - (1 + tolerance) ** -2
        if any(deal.is_far_below for deal in product):
            _compare(product)
    return sorted(deals, key=lambda d: (d.is_doubtful, not d.can_be_bought, -(d.discount or 0), d.tracked.id))


def _compare(product: list[Deal]) -> None:
    lowest: dict[tuple[str | None, str], Decimal] = {}
    for each in (deal.tracked for deal in product if deal.can_be_bought):
        key = each.offer.currency, each.shop
        lowest[key] = min(each.price, lowest.get(key, each.price))
    for deal in product:
        currency, shop = deal.tracked.offer.currency, deal.tracked.shop
        others = [price for key, price in lowest.items() if key[0] == currency and key[1] != shop]
        deal.elsewhere = median(others) if others else None


def _below(price: Decimal, reference: Decimal | None) -> float | None:
    return float(1 - price / reference) if reference else None
