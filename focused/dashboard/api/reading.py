"""What a crawl has collected."""

from dataclasses import asdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from focused.dashboard.api.shared import Limit, Offset, OneCrawl, OneTopic
from focused.records.errors import FocusedError
from focused.records.event import Event
from focused.records.outcome import Change
from focused.service.events import Wanted, page_id, read_events
from focused.service.export import FORMATS, write_pages
from focused.service.pages import PageDetail, PageRow, best_rows, page_detail
from focused.service.search import Filters
from focused.service.selection import Selection

router = APIRouter(prefix="/crawls/{crawl}", tags=["Read"])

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
    found = crawl.page_search.search(q, Filters(topic or None, site, since, until), limit, offset)
    hits = [HitRow(id=page_id(key), **asdict(hit)) for key, hit in zip(found.keys, found.hits, strict=True)]
    return Found(hits=hits, has_more=found.has_more, has_every_word=found.has_every_word)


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


@router.get("/changes")
def list_changes(
    crawl: OneCrawl,
    change: Change | None = None,
    before: Annotated[int | None, Query(ge=0, le=2**62, description="A `sequence`, for the next rows.")] = None,
    limit: Limit = 30,
) -> list[Event]:
    """New, changed and gone pages, newest first."""
    return list(islice(read_events(crawl.store, Wanted(change=change), before=before, newest_first=True), limit))


@router.get("/export", response_class=FileResponse)
def export_pages(
    crawl: OneCrawl,
    format: Annotated[str, Query(json_schema_extra={"enum": [*FORMATS]})] = "jsonl",
    topic: str | None = None,
    everything: Annotated[bool, Query(alias="all", description="Pages that are not relevant too.")] = False,
) -> FileResponse:
    """The file of `focused export`."""
    if format not in FORMATS:
        raise FocusedError(f"the format must be one of {', '.join(FORMATS)}")
    folder = TemporaryDirectory()  # it also removes itself when an error drops it
    file = Path(folder.name, f"pages.{format}")
    with crawl.store.read() as db:
        write_pages(file, db, Selection(topic or None, everything))
    name, cleanup = f"{crawl.name}.{format}", BackgroundTask(folder.cleanup)
    return FileResponse(file, media_type="application/octet-stream", filename=name, background=cleanup)
