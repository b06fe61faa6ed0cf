"""What a crawl has collected."""

from dataclasses import asdict
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from focused.dashboard.api.shared import Limit, Offset, OneCrawl, OneTopic
from focused.records.event import Event
from focused.records.outcome import Change
from focused.service.events import Wanted, page_id, read_events
from focused.service.pages import PageDetail, PageRow, best_rows, page_detail, page_key
from focused.service.search import Filters
from focused.service.versions import Versions
from focused.watch.feeds import atom

router = APIRouter(prefix="/crawls/{crawl}", tags=["Read"])

MOST_COUNTED, _FEED_ENTRIES = 1000, 100
Day = Annotated[str | None, Query(description="Of fetching: a day, such as 2026-01-31, or an age, such as 7d.")]


class HitRow(PageRow):
    score: float
    truncated: bool
    highlights: list[tuple[int, int]] = Field(description="Start and end in the snippet, in code points.")
    title_highlights: list[tuple[int, int]]


class Found(BaseModel):
    hits: list[HitRow]
    has_more: bool
    has_every_word: bool = Field(description="False when no page has every word, and these have some.")
    count: int = Field(description="Exact up to 1,000. A larger one means that there are more than 1,000.")


@router.get("/search")
def search_pages(
    crawl: OneCrawl,
    q: Annotated[str, Query(description='Words, "a phrase", -excluded, this OR that, site:example.org.')] = "",
    topic: Annotated[str | None, Query(description="Only pages that are relevant to this topic.")] = None,
    site: str | None = None,
    since: Day = None,
    until: Day = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Found:
    """As `focused search`."""
    return found_pages(crawl, q, Filters(topic or None, site, since, until), limit, offset)


def found_pages(crawl: OneCrawl, q: str, filters: Filters, limit: int, offset: int) -> Found:
    found = crawl.page_search.search(q, filters, limit, offset, MOST_COUNTED)
    hits = [HitRow(id=page_id(key), **asdict(hit)) for key, hit in zip(found.keys, found.hits, strict=True)]
    return Found(hits=hits, has_more=found.has_more, has_every_word=found.has_every_word, count=found.count)


@router.get("/pages")
def list_pages(crawl: OneCrawl, topic: OneTopic, limit: Limit = 10, offset: Offset = 0) -> list[PageRow]:
    """The relevant pages, best first."""
    with crawl.store.read() as db:
        return best_rows(db, topic, limit, offset)


@router.get("/pages/{page}")
def get_page(crawl: OneCrawl, topic: OneTopic, page: str) -> PageDetail:
    """A page's text, history and path of discovery."""
    with crawl.store.read() as db:
        return page_detail(db, topic, page)


@router.get("/pages/{page}/diff")
def get_diff(
    crawl: OneCrawl, page: str, old: Annotated[int | None, Query(alias="from")] = None, to: int | None = None
) -> dict[str, Any]:
    """As `focused diff --json`."""
    with crawl.store.read() as db:
        return Versions(db, page_key(page)).compare(old, to).row()


@router.get("/changes")
def list_changes(
    crawl: OneCrawl,
    change: Change | None = None,
    before: Annotated[int | None, Query(ge=0, le=2**62, description="A `sequence`, for the next rows.")] = None,
    limit: Limit = 30,
    topic: Annotated[str | None, Query(description="Only pages that are or were relevant to this topic.")] = None,
) -> list[dict[str, Any]]:
    """New, changed and gone pages, newest first: the rows of `focused changes --json`, with each page's `id`."""
    events = latest_events(crawl, Wanted(topic, topic is not None, change=change), before, limit)
    return [event.row() | {"id": event.id, "at": event.at} for event in events]


@router.get("/changes.atom", response_class=Response)
def get_feed(crawl: OneCrawl, topic: OneTopic) -> Response:
    """The latest changes of relevant pages, for a feed reader."""
    events = latest_events(crawl, Wanted(topic.name, relevant_only=True), None, _FEED_ENTRIES)
    return Response(atom(topic.name, crawl.store.id, events), media_type="application/atom+xml")


def latest_events(crawl: OneCrawl, wanted: Wanted, before: int | None, limit: int) -> list[Event]:
    return list(islice(read_events(crawl.store, wanted, before=before, newest_first=True), limit))
