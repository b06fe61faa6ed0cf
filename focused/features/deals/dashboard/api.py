"""A crawl's offers, judged."""

import time
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Depends
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field, SkipValidation
from starlette.background import BackgroundTask

from focused.dashboard.api.shared import Limit, Offset, OneCrawl, OneTopic
from focused.export.formats import write_rows
from focused.features.deals.catalogue import Search, load_deals
from focused.features.deals.judging import Deal
from focused.features.deals.rows import DEAL_FIELDS, deal_row
from focused.service.errors import NotFound
from focused.service.open_crawl import OpenCrawl

router = APIRouter(prefix="/crawls/{crawl}", tags=["Deals"])

# Judging a large store takes seconds. Its result is kept for a multiple of that, so a small store is always fresh.
_KEPT_FOR = 20
_judged: WeakKeyDictionary[OpenCrawl, dict[str, tuple[float, list[Deal]]]] = WeakKeyDictionary()


class PriceRow(BaseModel):
    since: datetime
    price: Decimal


class DealRow(BaseModel):
    name: str
    price: Decimal
    currency: str | None
    discount: float | None = Field(description="A share, against its own past and the other shops.")
    shop: str
    url: str
    flags: list[str]
    reasons: SkipValidation[list[str]]
    usual_price: Decimal | None
    price_elsewhere: Decimal | None
    list_price: Decimal | None = Field(description="As the shop claims it.")
    promotion: str | None
    availability: str | None
    brand: str | None
    model: str | None
    sku: str | None
    gtin: str | None
    category: str | None
    image: str | None
    product: int = Field(description="The same for all offers of one product.")
    history: list[PriceRow]
    cycle: list[str] = Field(description="The URLs of the offers that prove it out of line.")
    checked_at: datetime | None


def _deals(crawl: OneCrawl, topic: OneTopic) -> list[Deal]:
    known, start = _judged.setdefault(crawl, {}), time.monotonic()
    if topic.name not in known or known[topic.name][0] < start:
        with crawl.store.read() as db:
            deals = load_deals(db, time.time(), topic.name)
        known[topic.name] = start + _KEPT_FOR * (time.monotonic() - start), deals
    return known[topic.name][1]


AllDeals = Annotated[list[Deal], Depends(_deals)]
DealSearch = Annotated[Search, Depends()]


@router.get("/deals")
def list_deals(deals: AllDeals, search: DealSearch, limit: Limit = 20, offset: Offset = 0) -> list[DealRow]:
    """As `focused deals`."""
    return [DealRow(**deal_row(deal)) for deal in search.apply(deals, time.time())[offset : offset + limit]]


@router.get("/deals/export", response_class=FileResponse)
def export_deals(
    deals: AllDeals, search: DealSearch, crawl: OneCrawl, format: Literal["csv", "jsonl"] = "csv"
) -> FileResponse:
    """The file of `focused deals --output`."""
    folder = TemporaryDirectory()
    file = Path(folder.name, f"deals.{format}")
    write_rows(file, map(deal_row, search.apply(deals, time.time())), DEAL_FIELDS)
    name, cleanup = f"{crawl.name}-deals.{format}", BackgroundTask(folder.cleanup)
    return FileResponse(file, media_type="application/octet-stream", filename=name, background=cleanup)


@router.get("/products/{product}")
def get_product(deals: AllDeals, product: int) -> list[DealRow]:
    """One product's offers, best first."""
    if not (rows := [DealRow(**deal_row(deal)) for deal in deals if deal.product == product]):
        raise NotFound("there is no such product")
    return rows
