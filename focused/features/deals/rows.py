"""A deal as a row, with its reasons in words."""

from dataclasses import asdict
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from focused.features.deals.judging import Deal
from focused.records.reason import Message

DEAL_FIELDS = (
    "name", "price", "currency", "discount", "shop", "url", "flags", "reasons", "usual_price", "price_elsewhere",
    "list_price", "promotion", "availability", "brand", "model", "sku", "gtin", "category", "image", "product",
    "history", "cycle", "checked_at",
)  # fmt: skip
_USUAL = Message("{}% below its usual {}"), Message("{}% above its usual {}"), Message("level with its usual {}")
_OTHERS = (
    Message("{}% below the other shops' {}"),
    Message("{}% above the other shops' {}"),
    Message("level with the other shops' {}"),
)


def deal_row(deal: Deal) -> dict[str, Any]:
    tracked = deal.tracked
    flags = {
        "doubtful": deal.is_doubtful,
        "raised_before_sale": deal.past.raised_to is not None,
        "stale": deal.is_stale,
    }
    values = asdict(tracked.offer) | {
        "price": tracked.price,
        "discount": None if deal.discount is None or deal.is_doubtful else round(deal.discount, 4),
        "shop": tracked.shop,
        "flags": [name for name, is_set in flags.items() if is_set],
        "reasons": _reasons(deal),
        "usual_price": deal.past.usual,
        "price_elsewhere": deal.elsewhere,
        "product": deal.product,
        "history": [{"since": _moment(point.since), "price": str(point.price)} for point in tracked.history],
        "cycle": [each.offer.url for each in deal.cycle],
        "checked_at": _moment(tracked.checked_at) if tracked.checked_at else None,
    }
    return {name: values[name] for name in DEAL_FIELDS}


def money(amount: Decimal, currency: str | None = None) -> str:
    return f"{amount:,.2f}".removesuffix(".00") + (f" {currency}" if currency else "")


def _reasons(deal: Deal) -> list[str]:
    reasons = []
    if deal.past.usual:
        reasons.append(_gap(deal.below_usual, deal.past.usual, *_USUAL))
    if deal.elsewhere:
        reasons.append(_gap(deal.below_elsewhere, deal.elsewhere, *_OTHERS))
    if deal.past.raised_to:
        reasons.append(Message("raised to {} just before the sale", money(deal.past.raised_to)))
    if deal.cycle and not deal.elsewhere:  # the others sell it in other currencies
        rivals = (money(each.price, each.offer.currency) for each in deal.rivals)
        reasons.append(Message("out of line with the other shops' {}", ", ".join(rivals)))
    if deal.is_doubtful:
        reasons.append(Message("no other shop bears out this price, so it may be misread"))
    if deal.is_stale:
        day = _moment(deal.tracked.checked_at or deal.tracked.history[-1].since)[:10]
        reasons.append(Message("last checked on {}, and it may have changed since", day))
    if deal.tracked.offer.availability == "out_of_stock":
        reasons.append(Message("sold out"))
    return reasons or [Message("nothing to compare it with yet")]


def _gap(share: float | None, price: Decimal, below: str, above: str, level: str) -> str:
    percent = round(100 * (share or 0))
    return (
        Message(below if percent > 0 else above, abs(percent), money(price))
        if percent
        else Message(level, money(price))
    )


def _moment(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")
