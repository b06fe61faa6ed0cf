"""What the routes share: which crawl and topic are meant, and the shapes that several of them use."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from focused.crawl.setup.definitions import stored_topics
from focused.dashboard.crawls import Crawls, NotFound, OpenCrawl
from focused.language.summary import summary
from focused.search.snippets import snippet
from focused.store import Database
from focused.topics.fields import web_url
from focused.topics.topic import Topic


def _crawls(request: Request) -> Crawls:
    crawls: Crawls = request.app.state.crawls
    return crawls


AllCrawls = Annotated[Crawls, Depends(_crawls)]


def _crawl(crawl: str, crawls: AllCrawls) -> OpenCrawl:
    return crawls.get(crawl)


OneCrawl = Annotated[OpenCrawl, Depends(_crawl)]


def _topic(
    crawl: OneCrawl, topic: Annotated[str | None, Query(description="By default the store's first.")] = None
) -> Topic:
    with crawl.store.read() as db:
        names = db.topics.names(topic or None)
        if not names:
            raise NotFound("this store has no topic yet")
        return next(each for each in stored_topics(db) if each.name == names[0])


OneTopic = Annotated[Topic, Depends(_topic)]
Limit = Annotated[int, Query(ge=1, le=200)]
Offset = Annotated[int, Query(ge=0, le=10_000)]


def _split(value: Any) -> Any:
    """A form sends one text. Unlike the seeds of a topic file, it never names a file."""
    if not isinstance(value, str):
        return value
    return [part for each in re.split(r"[\s，；、]|[,;](?=(?:https?|ftp)://)", value) if (part := each.strip(",;"))]


WebUrl = Annotated[str, Field(max_length=8000), AfterValidator(web_url)]
WebUrls = Annotated[list[WebUrl], BeforeValidator(_split)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


class Problem(BaseModel):
    detail: str


class PageRow(BaseModel):
    id: str
    url: str
    title: str
    snippet: str
    topic_score: float
    relevant: bool
    fetched_at: datetime


def page_id(key: int) -> str:
    """As text, since JavaScript's numbers cannot hold 64 bits."""
    return key.to_bytes(8, "big", signed=True).hex()


def page_key(page_id: str) -> int:
    if not re.fullmatch("[0-9a-f]{16}", page_id):
        raise NotFound("there is no such page")
    return int.from_bytes(bytes.fromhex(page_id), "big", signed=True)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def page_rows(db: Database, topic: Topic, keys: Sequence[int]) -> list[PageRow]:
    pages, verdicts = db.pages.get_many(keys), db.verdicts.get(topic.name, keys)
    return [
        PageRow(
            id=page_id(key),
            url=pages[key].url,
            title=pages[key].title,
            snippet=snippet(summary(text := pages[key].page().text, None) or text)[0],
            topic_score=round(verdicts[key].score, 4),
            relevant=verdicts[key].relevant,
            fetched_at=moment(pages[key].fetched_at),
        )
        for key in keys
    ]
