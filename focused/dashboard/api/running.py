"""Listing, starting and stopping crawls."""

import json
import time
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, SkipValidation, field_validator

from focused.dashboard.api.shared import AllCrawls, Input, OneCrawl, Title
from focused.dashboard.api.topics import TopicFields
from focused.records.errors import FieldError, FocusedError
from focused.records.feature import parts
from focused.records.reason import Message
from focused.service.crawls import Crawls
from focused.service.events import moment
from focused.service.open_crawl import OpenCrawl, State
from focused.service.overview import Wait, waits
from focused.service.reports import reports
from focused.service.runs import latest_run, pages_per_second
from focused.service.status import count_found, read_status
from focused.service.topics import title_of, topic_names
from focused.topics.fields import Domains, Duration, validate
from focused.topics.topic import Topic

router = APIRouter(tags=["Run"])

S = TypeVar("S", bound="CrawlState")


def spiders() -> dict[str, str]:
    """The kinds of crawl that can be started here, with their labels."""
    return {"topic": Message("Pages on a topic"), **dict(tab.spider for tab in parts("tab") if tab.spider)}


class Limits(Input):
    max_pages: int | None = Field(None, ge=1, le=10**12, description="Stop after this many pages in this run.")
    max_relevant: int | None = Field(None, ge=1, le=10**12, description="Stop after this many relevant pages.")
    max_time: Duration | None = Field(None, gt=0, description="Stop after this many seconds.")
    delay: Duration | None = Field(None, ge=0, description="Seconds between requests to a host. By default as before.")


class NewCrawl(Limits, TopicFields):
    name: Title = Field("", description="By default the first keyword.")
    blocked_domains: Domains = []
    spider: str = Field("topic", description="Or a feature's, as the form offers them.")

    @field_validator("spider")
    @classmethod
    def _check_spider(cls, name: str) -> str:
        if name not in spiders():
            raise ValueError(f"it must be one of {', '.join(spiders())}")
        return name


class Stop(Input):
    force: bool = Field(False, description="End its process now. What it has stored stays.")


class Name(Input):
    title: Title = Field(min_length=1)


class Advice(BaseModel):
    text: SkipValidation[str]
    switch: str | None = Field(description="The topic's field that puts it right when it is true.")


class CrawlState(BaseModel):
    """What is quick to tell, however long the queue."""

    name: str
    title: str = Field(description="What it is called. `name` is its folder's.")
    topics: list[str] = []
    topic: str | None = Field(default=None, description="The one that `relevant` and `queued` are for. Null means all.")
    state: State
    can_stop: bool = Field(default=False, description="False for a crawl that this dashboard did not start.")
    stopped_because: SkipValidation[str | None]  # validation would make plain text of a Message
    fetched: int = 0
    relevant: int = 0
    active_at: datetime | None = None
    mode: Literal["crawl", "refresh", "watch"] = Field(default="crawl", description="Of the latest run.")
    is_learning: bool = Field(default=False, description="Answers, seeds or blocks wait to be taken up.")


class CrawlStatus(CrawlState):
    remaining: int | None = Field(None, description="An estimate of the relevant pages that are not found yet.")
    queued: int = 0
    failed: int = 0
    pages_per_second: float = Field(0, description="Over the last ten seconds, or over the last run when it has ended.")
    skipped: SkipValidation[dict[str, int]] = {}
    failures: SkipValidation[dict[str, int]] = {}
    links_not_queued: SkipValidation[dict[str, int]] = {}
    waits: list[Wait] = Field([], description="The hosts whose requests were put off.")
    advice: list[Advice] = []


@router.get("/crawls")
def list_crawls(crawls: AllCrawls) -> list[CrawlStatus]:
    """The latest first. One whose store cannot be read is `damaged`."""
    return each_crawl(crawls, get_crawl, CrawlStatus)


def each_crawl(crawls: Crawls, describe: Callable[[OpenCrawl], S], kind: type[S]) -> list[S]:
    found = []
    for name in crawls.names():
        try:
            found.append(describe(crawls.get(name)))
        except FocusedError as error:
            found.append(kind(name=name, title=name, state="damaged", stopped_because=error.words()))
    return sorted(found, key=lambda each: -each.active_at.timestamp() if each.active_at else -time.time())


def state_of(crawl: OpenCrawl, topic: str | None = None) -> CrawlState:
    state, reason = crawl.state()
    with crawl.store.read() as db:
        run, (fetched, relevant) = latest_run(db), count_found(db, topic)
        title, topics, is_learning = title_of(db, crawl.name), topic_names(db), db.topics.is_learning()
    options = crawl.process.arguments if crawl.process and crawl.is_ours() else json.loads(run.options) if run else {}
    return CrawlState(
        name=crawl.name,
        title=title,
        topics=topics,
        topic=topic,
        state=state,
        can_stop=crawl.is_ours(),
        stopped_because=reason,
        fetched=fetched,
        relevant=relevant,
        active_at=moment(run.seen_at) if run else None,
        mode="watch" if options.get("watch") else "refresh" if options.get("refresh") else "crawl",
        is_learning=is_learning,
    )


@router.post("/crawls", status_code=201)
def create_crawl(crawls: AllCrawls, new: NewCrawl) -> CrawlStatus:
    """Define a topic and start its crawl. It gets a store of its own, unless the dashboard shows one store alone."""
    if not (new.keywords or new.examples):
        raise FieldError("keywords", Message("give keywords or example pages"))
    if not (new.seeds or new.examples):
        raise FieldError("seeds", Message("give at least one page to start from"))
    limits = set(Limits.model_fields)
    topic = validate(Topic, new.model_dump(exclude={*limits, "spider"}, exclude_defaults=True))
    topic = validate(Topic, topic.model_dump(exclude_unset=True) | {"name": topic.name or "topic"})
    return get_crawl(crawls.create(topic, new.model_dump(include=limits, exclude_none=True), new.spider), topic.name)


@router.get("/crawls/{crawl}")
def get_crawl(
    crawl: OneCrawl, topic: Annotated[str | None, Query(description="Count for this topic alone.")] = None
) -> CrawlStatus:
    """The counts of `focused status`, and what the crawl is doing."""
    state = state_of(crawl, topic)
    with crawl.store.read() as db:
        status, run = read_status(db, topic), latest_run(db)
        speed = pages_per_second(db, run, state.state not in ("stopped", "failed")) if run else 0.0
        values: dict[str, object] = (
            status.row() | dict(state) | {"waits": waits(db), "pages_per_second": round(speed, 2)}
        )
    values["advice"] = [
        *(
            Advice(text=line, switch=report.switch.field if report.switch else None)
            for report in reports()
            for line in report.advice(status.of_features)
        ),
        *(Advice(text=line, switch=None) for line in status.remedies),
    ]
    return CrawlStatus.model_validate(values)


@router.post("/crawls/{crawl}/start")
def start_crawl(crawl: OneCrawl, limits: Limits | None = None) -> CrawlStatus:
    """Resume, on all of the store's topics."""
    crawl.start(limits.model_dump(exclude_none=True) if limits else {})
    return get_crawl(crawl)


@router.post("/crawls/{crawl}/refresh")
def refresh_crawl(crawl: OneCrawl) -> CrawlStatus:
    """As `focused refresh --all`."""
    crawl.start({"refresh": "all"})
    return get_crawl(crawl)


@router.post("/crawls/{crawl}/watch")
def watch_crawl(crawl: OneCrawl) -> CrawlStatus:
    """As `focused watch`, until it is stopped."""
    crawl.start({"watch": True})
    return get_crawl(crawl)


@router.post("/crawls/{crawl}/stop")
def stop_crawl(crawl: OneCrawl, how: Stop | None = None) -> CrawlStatus:
    """The requests that are out finish first."""
    crawl.stop(force=bool(how and how.force))
    return get_crawl(crawl)


@router.post("/crawls/{crawl}/rename")
def rename_crawl(crawl: OneCrawl, name: Name) -> CrawlStatus:
    """Its folder and its topics keep their names."""
    crawl.rename(name.title)
    return get_crawl(crawl)


@router.post("/crawls/{crawl}/delete")
def delete_crawl(crawls: AllCrawls, crawl: str) -> None:
    """Stop it, and delete its folder with everything in it."""
    crawls.delete(crawl)
