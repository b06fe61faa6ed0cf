"""Stored pages: in lists, and one by one."""

import re
from dataclasses import asdict
from datetime import datetime

from pydantic import BaseModel, Field

from focused.crawling.steering import LABEL_VERBS, Verb
from focused.export.commonmark import markdown
from focused.export.rows import hash_of
from focused.language.summary import summary
from focused.records.document import Block, PageType
from focused.records.event import Event
from focused.records.page import Download, Page, Verdict
from focused.records.urls import fingerprint, resolve
from focused.search.snippets import snippet
from focused.service.errors import NotFound
from focused.service.events import moment, page_history, page_id
from focused.service.explain import Explainer
from focused.store import Database
from focused.store.overview import OverviewQueries
from focused.store.pages import StoredPage
from focused.topics.topic import Topic


class PageRow(BaseModel):
    id: str
    url: str
    title: str
    snippet: str
    topic_score: float
    relevant: bool
    fetched_at: datetime


class PathStep(BaseModel):
    id: str
    url: str
    title: str
    anchor: str = Field(description="The words of the link that led on.")


class PageDetail(BaseModel):
    id: str
    url: str
    title: str
    text: str
    markdown: str
    hash: str = Field(description="The SHA-256 of `markdown`.")
    page_type: PageType
    truncated: bool = Field(description="It passed a limit, and the rest of its text or of its links is missing.")
    published: str | None
    topic_score: float | None
    relevant: bool
    label: bool | None
    gone: bool
    copy_of: str | None = Field(description="The id of the page that it repeats.")
    checked_at: datetime
    history: list[Event]
    path: list[PathStep] = Field(description="From a seed to the page that links here.")


def best_rows(db: Database, topic: Topic, limit: int, offset: int = 0) -> list[PageRow]:
    keys = db.of(OverviewQueries).surest(topic.name, limit, offset)
    pages, verdicts = db.pages.get_many(keys), db.verdicts.get(topic.name, keys)
    return [page_row(pages[key], pages[key].page(), verdicts[key]) for key in keys]


def waiting_labels(db: Database, topic: Topic) -> dict[int, bool | None]:
    """The answers that the crawl has not taken up yet. None is one that was taken back."""
    waiting = (each for each in db.topics.waiting_commands() if each.topic in (None, topic.name))
    values = {verb: label for label, verb in LABEL_VERBS.items()}
    return {fingerprint(each.value): values[Verb(each.verb)] for each in waiting if each.verb in values}


def page_blocks(db: Database, page: str) -> list[Block]:
    stored = db.pages.get(page_key(page))
    return stored.page().content if stored else []


def page_detail(db: Database, topic: Topic, page: str) -> PageDetail:
    key = page_key(page)
    if (stored := db.pages.get(key)) is None or stored.noindex:
        raise NotFound("there is no such page")
    verdict, explained = db.verdicts.get(topic.name, [key]).get(key), Explainer(db, topic.name).explain(stored.url)
    read = stored.page()
    written = markdown(read.content)
    return PageDetail(
        id=page,
        url=stored.url,
        title=stored.title,
        text=read.text,
        markdown=written,
        hash=hash_of(written),
        page_type=read.page_type,
        truncated=read.truncated,
        published=read.published,
        topic_score=round(verdict.score, 4) if verdict else None,
        relevant=bool(verdict and verdict.relevant),
        label=waiting_labels(db, topic).get(key, next((each.label for each in explained.topics), None)),
        gone=stored.gone,
        copy_of=None if stored.copy_of is None else page_id(stored.copy_of),
        checked_at=moment(stored.checked_at),
        history=page_history(db, key),
        path=[PathStep(id=page_id(fingerprint(hop.url)), **asdict(hop)) for hop in explained.path],
    )


def stored_page(db: Database, url: str) -> Page | None:
    stored = db.pages.get(db.queue.destination(fingerprint(url)))
    return stored.page() if stored else None


def listed_page(db: Database, url: str) -> Page:
    if (page := stored_page(db, resolve(url) or url)) is None or page.noindex:
        raise NotFound("there is no such page")
    return page


def fetch_result(db: Database, url: str) -> tuple[Download, Page] | str:
    """The page that a URL led to, or why there is none."""
    key = db.queue.destination(fingerprint(url))
    if (stored := db.pages.get(key)) and (download := stored.download()):
        return download, stored.page()
    entry = db.queue.entry(key)
    return str((entry and entry.reason) or "it was not reached")


def page_key(page: str) -> int:
    if not re.fullmatch("[0-9a-f]{16}", page):
        raise NotFound("there is no such page")
    return int.from_bytes(bytes.fromhex(page), "big", signed=True)


def page_row(stored: StoredPage, page: Page, verdict: Verdict) -> PageRow:
    return PageRow(
        id=page_id(stored.key),
        url=stored.url,
        title=stored.title,
        snippet=snippet(summary(page.text, None) or page.text)[0],
        topic_score=round(verdict.score, 4),
        relevant=verdict.relevant,
        fetched_at=moment(stored.fetched_at),
    )
