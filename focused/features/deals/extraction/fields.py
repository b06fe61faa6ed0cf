"""An offer from fields that a spider filled as it liked: "$1,299", "In stock", a relative link."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from focused.features.deals.extraction.money import currency_of, read_money, region_of
from focused.features.deals.extraction.wording import availability_of
from focused.features.deals.offer import MONEY_FIELDS, Offer, valid_gtin
from focused.records.urls import resolve

FIELDS = tuple(field.name for field in fields(Offer))


def is_offer(item: Mapping[str, Any]) -> bool:
    return bool(item.get("name")) and "price" in item


def offer_from(item: Mapping[str, Any], page_url: str) -> Offer:
    """Other fields are ignored. Of a list, as item loaders make, the first value counts."""
    given = {name: value for name in FIELDS if (value := _first(item.get(name))) is not None}
    values: dict[str, Any] = {name: " ".join(str(value).split()) or None for name, value in given.items()}
    sign = values.get("currency")
    for name in MONEY_FIELDS:
        money = read_money(values.get(name))
        values[name] = (money.amount or None) if money else None
        sign = sign or (money and money.sign)
    stock = given.get("availability")
    stock = ("in stock" if stock else "sold out") if isinstance(stock, bool) else values.get("availability")
    values |= {
        "name": values.get("name") or "",
        "currency": currency_of(sign, region_of(page_url, "")),
        "url": (values.get("url") and resolve(values["url"], page_url or None)) or page_url,
        "image": values.get("image") and resolve(values["image"], page_url or None),
        "availability": availability_of(stock),
        "gtin": valid_gtin(values.get("gtin")),
    }
    return Offer(**values)


def _first(value: Any) -> Any:
    return next(iter(value), None) if isinstance(value, list | tuple) else value
