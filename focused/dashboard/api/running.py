"""Listing, starting and stopping crawls."""

import time
from contextlib import suppress
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, SkipValidation

from focused.dashboard.api.shared import AllCrawls, Input, OneCrawl, WebUrls
from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.service.crawls import State
from focused.service.events import moment
from focused.service.runs import latest_run, pages_per_second
from focused.service.status import read_status
from focused.service.topics import topic_names
from focused.topics.fields import Domains, Duration, Words, validate
from focused.topics.topic import Topic

router = APIRouter(tags=["Run"])


class Limits(Input):
    max_pages: int | None = Field(None, ge=1, le=10**12, description="Stop after this many pages in this run.")
    max_relevant: int | None = Field(None, ge=1, le=10**12, description="Stop after this many relevant pages.")
    max_time: Duration | None = Field(None, gt=0, description="Stop after this many seconds.")
    delay: Duration | None = Field(None, ge=0, description="Seconds between requests to a host. By default as before.")


class NewCrawl(Limits):
    """Only those fields of a topic that can name no file and no code."""

    name: str = Field("", max_length=100, pattern=r"^[^\x00-\x1f]*$", description="By default the first keyword.")
    keywords: Words = []
    seeds: WebUrls = []
    examples: WebUrls = []
    negative_keywords: Words = []
    allowed_domains: Domains = []
    blocked_domains: Domains = []
    max_depth: int | None = Field(None, ge=0, le=10**6)


class CrawlStatus(BaseModel):
    name: str
    topics: list[str]
    topic: str | None = Field(description="The one that `relevant` and `queued` are for. Null means all.")
    state: State
    can_stop: bool = Field(description="False for a crawl that this dashboard did not start.")
    stopped_because: SkipValidation[str | None]  # validation would make plain text of a Message
    fetched: int
    relevant: int
    remaining: int | None = Field(description="An estimate of the relevant pages that are not found yet.")
    queued: int
    failed: int
    pages_per_second: float = Field(description="Over the last ten seconds, or over the last run when it has ended.")
    active_at: datetime | None
    skipped: SkipValidation[dict[str, int]]
    failures: SkipValidation[dict[str, int]]
    links_not_queued: SkipValidation[dict[str, int]]


@router.get("/crawls")
def list_crawls(crawls: AllCrawls) -> list[CrawlStatus]:
    """Every crawl whose store can be read, the latest first."""
    found = []
    for name in crawls.names():
        with suppress(FocusedError):  # its own address says what is wrong
            found.append(get_crawl(crawls.get(name)))
    return sorted(found, key=lambda each: -each.active_at.timestamp() if each.active_at else -time.time())


@router.post("/crawls", status_code=201)
def create_crawl(crawls: AllCrawls, new: NewCrawl) -> CrawlStatus:
    """Define a topic and start its crawl. It gets a store of its own, unless the dashboard shows one store alone."""
    if not (new.keywords or new.examples):
        raise FocusedError(Message("give keywords or example pages"))
    if not (new.seeds or new.examples):
        raise FocusedError(Message("give at least one page to start from"))
    limits = set(Limits.model_fields)
    topic = validate(Topic, new.model_dump(exclude=limits, exclude_defaults=True))
    topic = validate(Topic, topic.model_dump(exclude_unset=True) | {"name": topic.name or "topic"})
    return get_crawl(crawls.create(topic, new.model_dump(include=limits, exclude_none=True)), topic.name)


@router.get("/crawls/{crawl}")
def get_crawl(
    crawl: OneCrawl, topic: Annotated[str | None, Query(description="Count for this topic alone.")] = None
) -> CrawlStatus:
    """The counts of `focused status`, and what the crawl is doing."""
    state, reason = crawl.state()
    is_running = state not in ("stopped", "failed")
    with crawl.store.read() as db:
        status, run = read_status(db, topic), latest_run(db)
        speed = pages_per_second(db, run, is_running) if run else 0.0
        values: dict[str, object] = status.row() | {"topics": topic_names(db), "stopped_because": reason}
    values |= {"pages_per_second": round(speed, 2), "active_at": moment(run.seen_at) if run else None}
    values |= {"name": crawl.name, "topic": topic, "state": state, "can_stop": crawl.is_ours()}
    return CrawlStatus.model_validate(values)


@router.post("/crawls/{crawl}/start")
def start_crawl(crawl: OneCrawl, limits: Limits | None = None) -> CrawlStatus:
    """Resume, on all of the store's topics."""
    crawl.start(limits.model_dump(exclude_none=True) if limits else {})
    return get_crawl(crawl)


@router.post("/crawls/{crawl}/stop")
def stop_crawl(crawl: OneCrawl) -> CrawlStatus:
    """The requests that are out finish first."""
    crawl.stop()
    return get_crawl(crawl)
