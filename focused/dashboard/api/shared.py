"""What the routes share: which crawl and topic are meant, and how input is read."""

import re
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from focused.records.reason import Message
from focused.service.crawls import Crawls
from focused.service.open_crawl import OpenCrawl
from focused.service.topics import stored_topic
from focused.topics.fields import is_url, plain_scheme, web_url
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
        return stored_topic(db, topic or None)


OneTopic = Annotated[Topic, Depends(_topic)]
Limit = Annotated[int, Query(ge=1, le=200)]
Offset = Annotated[int, Query(ge=0, le=10_000)]


def _split(value: Any) -> Any:
    """A form sends one text. Unlike the seeds of a topic file, it never names a file, and its user can be asked."""
    if not isinstance(value, str):
        return value
    urls = [part for each in re.split(r"[\s，；、]|[,;](?=(?:https?|ftp)://)", value) if (part := each.strip(",;"))]
    for url in urls:
        if not (is_url(url) or plain_scheme(url)) and web_url(url).startswith("https://"):
            raise ValueError(Message("is it https://{} or http://{}? Copy the whole address from the site", url, url))
    return urls


WebUrl = Annotated[str, Field(max_length=8000), AfterValidator(web_url)]
WebUrls = Annotated[list[WebUrl], BeforeValidator(_split)]


def _one_line(text: str) -> str:
    if re.search(r"[\x00-\x1f\ud800-\udfff]", text):
        raise ValueError(Message("it must be one line of text"))
    return text


Title = Annotated[str, Field(max_length=100), AfterValidator(_one_line)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


class Problem(BaseModel):
    detail: str
    field: str | None = Field(None, description="The field that is wrong, if it is one.")
    problem: str | None = Field(None, description="What is wrong with it, without its name.")
