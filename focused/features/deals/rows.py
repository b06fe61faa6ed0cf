"""A deal as a row, with its reasons in words."""

from dataclasses import asdict
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from focused.features.deals.judging import Deal
from focused.features.deals.tracking import Tracked

DEAL_FIELDS = (
    "name", "price", "currency", "discount", "shop", "url", "flags", "reasons", "usual_price", "price_elsewhere",
    "list_price", "promotion", "availability", "brand", "model", "sku", "gtin", "category", "image", "product",
    "history", "cycle",
)  # fmt: skip


def deal_row(deal: Deal) -> dict[str, Any]:
    tracked = deal.tracked
    flags = {"doubtful": deal.is_doubtful, "raised_before_sale": deal.past.raised_to is not None}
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
    }
    return {name: values[name] for name in DEAL_FIELDS}


def money(amount: Decimal, currency: str | None = None) -> str:
    return f"{amount:,.2f}".removesuffix(".00") + (f" {currency}" if currency else "")


def _reasons(deal: Deal) -> list[str]:
    if deal.cycle:
        return [f"out of line, since these prices cannot all be right: {'; '.join(map(_quoted, deal.cycle))}"]
    reasons = []
    if deal.past.usual:
        reasons.append(f"{_gap(deal.below_usual)} its usual {money(deal.past.usual)}")
    if deal.elsewhere:
        reasons.append(f"{_gap(deal.below_elsewhere)} the other shops' {money(deal.elsewhere)}")
    if deal.past.raised_to:
        reasons.append(f"raised to {money(deal.past.raised_to)} just before the sale")
    if deal.is_doubtful:
        reasons.append("no other shop bears out so low a price")
    if deal.tracked.offer.availability == "out_of_stock":
        reasons.append("sold out")
    return reasons or ["nothing to compare it with yet"]


def _gap(below: float | None) -> str:
    percent = round(100 * (below or 0))
    return f"{abs(percent)}% {'below' if percent > 0 else 'above'}" if percent else "level with"


def _quoted(tracked: Tracked) -> str:
    return f"{tracked.offer.name[:40]} for {money(tracked.price, tracked.offer.currency)} at {tracked.shop}"


def _moment(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")
