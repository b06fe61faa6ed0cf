"""Discounts that a page states in words: 8.5折, 满300减50, 每满200减20."""

import re
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from focused.features.deals.offer import Offer

_RATE = re.compile(r"(?<![\d.件])(?<!件打)(?<!低至)(\d(?:\.\d\d?)?|[1-9]{2})\s?折(?![起叠疊])")
_THRESHOLD = re.compile(r"(每)?[满滿]\s?[¥￥]?(\d{1,7})\s?元?\s?[,，]?立?[减減]\s?[¥￥]?(\d{1,7})元?")


def with_promotions(offer: Offer, text: str, is_list_price: bool = False, is_after_coupon: bool = False) -> Offer:
    """A rate is applied only to a price that is marked as the list price: any other has it applied already."""
    rate, steps = _RATE.search(text), list(_THRESHOLD.finditer(text))
    if offer.price is None or not (rate or steps):
        return offer
    price, list_price = offer.price, offer.list_price
    if rate and is_list_price and (tenths := Decimal(rate[1])):
        share = tenths / (100 if tenths > 10 else 10)
        price, list_price = (price * share).quantize(Decimal("0.01"), ROUND_HALF_UP), price
    saving = Decimal()
    for repeats, threshold, cut in (step.groups() for step in steps):
        if int(cut) < int(threshold) <= price and not is_after_coupon:
            saving = max(saving, int(cut) * (price // int(threshold) if repeats else Decimal(1)))
    written = dict.fromkeys("".join(match[0].split()) for match in [rate, *steps] if match)
    final = price - saving if saving else None
    return replace(offer, price=price, list_price=list_price, promotion=" ".join(written), final_price=final)
