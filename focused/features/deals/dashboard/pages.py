"""The pages of a crawl of shops: its deals, and one product across the shops."""

import time
from collections import Counter
from dataclasses import asdict
from datetime import UTC, datetime
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from focused.dashboard.api.shared import Offset
from focused.dashboard.pages import Frame
from focused.dashboard.tabs import Tab
from focused.features.deals.catalogue import recent_drops
from focused.features.deals.dashboard import api
from focused.features.deals.dashboard.api import AllDeals, DealRow, DealSearch, get_product
from focused.features.deals.dashboard.price_chart import price_chart
from focused.features.deals.offer import OFFER_MARK
from focused.features.deals.rows import deal_row, money
from focused.records.errors import FieldError
from focused.records.reason import Message

router = APIRouter(prefix="/crawls/{crawl}")

_SPIDER = "deals", Message("Deals in shops")
TAB = Tab("/deals", "Deals", lambda topic: OFFER_MARK in topic.required_marks, router, api.router, _SPIDER)

_ROWS, _DROPS, _CATEGORIES = 20, 6, 100
_LINES = 24  # the style sheet has eight colours, and three kinds of line


@router.get("/deals")
def deals(frame: Frame, known: AllDeals, search: DealSearch, offset: Offset = 0) -> Response:
    found, error, now = [], None, time.time()
    try:
        found = search.apply(known, now)
    except FieldError as refusal:
        error = refusal
    best = {(deal.product, deal.tracked.offer.currency): deal for deal in reversed(found)}
    ranked = [deal for deal in found if search.drops or best[deal.product, deal.tracked.offer.currency] is deal]
    for_sale = sorted((deal for deal in known if deal.can_be_bought), key=lambda deal: -deal.tracked.price)
    cheapest = {(deal.product, deal.tracked.offer.currency): deal.tracked for deal in for_sale}
    categories = Counter(deal.tracked.offer.category for deal in known if deal.tracked.offer.category)
    return frame.show(
        "deals.html",
        "/deals",
        form=search,
        error=error,
        has_offers=bool(known),
        rows=[DealRow(**deal_row(deal)) for deal in ranked[offset : offset + _ROWS]],
        drops=[DealRow(**deal_row(deal)) for deal in recent_drops(found, now)[:_DROPS]],
        cheapest=cheapest,
        offers=Counter(deal.product for deal in known),
        categories=[name for name, _ in categories.most_common(_CATEGORIES)],
        export_query=urlencode({"topic": frame.topic.name} | asdict(search)),
        offset=offset,
        step=_ROWS,
        has_more=len(ranked) > offset + _ROWS,
        money=money,
    )


@router.get("/products/{product}")
def product(frame: Frame, known: AllDeals, product: int) -> Response:
    rows = get_product(known, product)
    charts = {}
    for currency in dict.fromkeys(row.currency for row in rows):
        # A misread price would flatten every other line.
        if believed := [row for row in rows if row.currency == currency and "doubtful" not in row.flags]:
            charts[currency] = price_chart(believed[:_LINES], datetime.now(UTC))
    return frame.show("product.html", "/deals", rows=rows, charts=charts, money=money)
