"""A product at a price in a shop."""

from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Self

MONEY_FIELDS = ("price", "list_price", "final_price")
OFFER_MARK = "offer"  # on a page that gave one


@dataclass
class Offer:
    """An ordinary item. The store finds offers by this class's name."""

    name: str = ""
    price: Decimal | None = None
    list_price: Decimal | None = None  # what the shop claims that it cost, if that is more
    currency: str | None = None  # ISO 4217
    url: str = ""  # the product's own page, even when the offer was seen in a listing
    image: str | None = None
    availability: str | None = None  # in_stock, out_of_stock or preorder
    brand: str | None = None
    model: str | None = None
    sku: str | None = None
    gtin: str | None = None  # 14 digits
    category: str | None = None
    promotion: str | None = None  # as written: 满300减50
    final_price: Decimal | None = None  # for one piece after the promotion, if that is less

    def filled_from(self, other: Self) -> Self:
        gaps = [field.name for field in fields(self) if getattr(self, field.name) in (None, "")]
        return replace(self, **{name: getattr(other, name) for name in gaps})


def valid_gtin(text: str | None) -> str | None:
    """An EAN, UPC or ISBN-13 in its 14-digit form, if its check digit is right."""
    digits = (text or "").replace("-", "").replace(" ", "")
    if not (digits.isascii() and digits.isdigit() and len(digits) in (8, 12, 13, 14) and int(digits)):
        return None
    digits = digits.zfill(14)
    return None if sum(int(digit) * (1 if at % 2 else 3) for at, digit in enumerate(digits)) % 10 else digits
