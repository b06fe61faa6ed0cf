"""What a crawl has collected."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from focused.dashboard.api.shared import (
    Limit,
    Offset,
    OneCrawl,
    OneTopic,
    PageRow,
    moment,
    page_id,
    page_key,
    page_rows,
)
from focused.dashboard.crawls import NotFound
from focused.export.formats import WRITERS
from focused.export.pages import write_pages
from focused.pages.readable import read
from focused.records.errors import FocusedError
from focused.records.outcome import Change
from focused.records.urls import fingerprint
from focused.search.engine import Filters
from focused.service.explain import Explainer
from focused.store.changes import PageChange
from focused.store.overview import OverviewQueries

router = APIRouter(prefix="/crawls/{crawl}", tags=["Read"])

FORMATS = (*sorted(ending.removeprefix(".") for ending in WRITERS), "md", "warc", "warc.gz")
Day = Annotated[str | None, Query(description="Of fetching: a day, such as 2026-01-31, or an age, such as 7d.")]


class Hit(PageRow):
    score: float
    truncated: bool
    highlights: list[tuple[int, int]] = Field(description="Start and end in the snippet, in code points.")
    title_highlights: list[tuple[int, int]]


class Found(BaseModel):
    hits: list[Hit]
    has_more: bool
    has_every_word: bool = Field(description="False when no page has every word, and these have some.")


class ChangeRow(BaseModel):
    sequence: int
    id: str
    url: str
    title: str
    change: str
    at: datetime


class Hop(BaseModel):
    id: str
    url: str
    title: str
    anchor: str = Field(description="The words of the link that led on.")


class PageDetail(BaseModel):
    id: str
    url: str
    title: str
    text: str
    truncated: bool = Field(description="It passed a limit, and the rest of its text or of its links is missing.")
    published: str | None
    topic_score: float | None
    relevant: bool
    label: bool | None
    gone: bool
    copy_of: str | None = Field(description="The id of the page that it repeats.")
    checked_at: datetime
    history: list[ChangeRow]
    path: list[Hop] = Field(description="From a seed to the page that links here.")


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
    found = crawl.engine.search(q, Filters(topic or None, site, since, until), limit, offset)
    hits = [Hit(id=page_id(key), **asdict(hit)) for key, hit in zip(found.keys, found.hits, strict=True)]
    return Found(hits=hits, has_more=found.has_more, has_every_word=found.has_every_word)


@router.get("/pages")
def list_pages(crawl: OneCrawl, topic: OneTopic, limit: Limit = 10, offset: Offset = 0) -> list[PageRow]:
    """The relevant pages, best first."""
    with crawl.store.read() as db:
        return page_rows(db, topic, OverviewQueries(db.connection).best(topic.name, limit, offset))


@router.get("/pages/{page}")
def get_page(crawl: OneCrawl, topic: OneTopic, page: str) -> PageDetail:
    """A page's text, history and path of discovery."""
    key = page_key(page)
    with crawl.store.read() as db:
        if (stored := db.pages.get(key)) is None or stored.noindex:
            raise NotFound("there is no such page")
        history, verdict = db.changes.of_page(key), db.verdicts.get(topic.name, [key]).get(key)
        explained = Explainer(db, topic.name).explain(stored.url)
    readable = read(stored.page(), stored.download())
    return PageDetail(
        id=page,
        url=stored.url,
        title=stored.title,
        text=readable.text,
        truncated=readable.truncated,
        published=readable.published,
        topic_score=round(verdict.score, 4) if verdict else None,
        relevant=bool(verdict and verdict.relevant),
        label=next((standing.label for standing in explained.topics), None),
        gone=stored.gone,
        copy_of=None if stored.copy_of is None else page_id(stored.copy_of),
        checked_at=moment(stored.checked_at),
        history=[_change(each) for each in reversed(history)],
        path=[Hop(id=page_id(fingerprint(hop.url)), **asdict(hop)) for hop in explained.path],
    )


@router.get("/changes")
def list_changes(
    crawl: OneCrawl,
    change: Change | None = None,
    before: Annotated[int | None, Query(ge=0, le=2**62, description="A `sequence`, for the next rows.")] = None,
    limit: Limit = 30,
) -> list[ChangeRow]:
    """New, changed and gone pages, newest first."""
    with crawl.store.read() as db:
        return [_change(each) for each in OverviewQueries(db.connection).latest_changes(change, before, limit)]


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
        write_pages(file, db, topic or None, everything)
    name, cleanup = f"{crawl.name}.{format}", BackgroundTask(folder.cleanup)
    return FileResponse(file, media_type="application/octet-stream", filename=name, background=cleanup)


def _change(row: PageChange) -> ChangeRow:
    return ChangeRow(
        sequence=row.sequence, id=page_id(row.key), url=row.url, title=row.title, change=row.change, at=moment(row.at)
    )
