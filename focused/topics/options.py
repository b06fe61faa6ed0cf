"""What one run is asked to do. Unlike a topic, none of it outlasts the run."""

from ipaddress import ip_network
from typing import Annotated

from pydantic import AfterValidator, ByteSize, ConfigDict, Field

from focused.topics.added import AddedOptions
from focused.topics.fields import Duration, Hint, Words


def _networks(texts: list[str]) -> list[str]:
    return [str(ip_network(text, strict=False)) for text in texts]


Networks = Annotated[Words, AfterValidator(_networks)]


class Options(AddedOptions):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    store: Annotated[str | None, Hint("STORE")] = Field(
        None, description="Where the crawl is kept. By default crawls/NAME."
    )
    max_pages: int | None = Field(None, ge=1, description="Stop after this many pages in this run.")
    max_relevant: int | None = Field(None, ge=1, description="Stop after this many relevant pages in this run.")
    max_time: Annotated[Duration | None, Hint("TIME")] = Field(
        None, gt=0, description="Stop after this long, such as 90s, 30m or 2h."
    )
    delay: Duration = Field(1.0, ge=0, description="Seconds between two requests to one host.")
    host_concurrency: int = Field(1, ge=1, le=64, description="Requests at a time to one host.")
    concurrency: int = Field(64, ge=1, le=1000, description="Requests at a time in all.")
    focus: float = Field(
        0.3,
        ge=0,
        le=1,
        description="From 0, never wait, to 1, always wait for a resting host with a better link.",
    )
    max_store_size: Annotated[ByteSize | None, Hint("SIZE")] = Field(
        None, gt=0, description="Stop when the store is this large, such as 20GB."
    )
    allowed_networks: Networks = Field([], description="Private networks that links may lead to, such as 10.1.0.0/16.")
    guard_seeds: bool = Field(False, description="A seed opens no private address: only allowed_networks does.")
    exhaustive: bool = Field(False, description="Go on until no link is left, however little is relevant.")
    trap_limit: int = Field(
        30, ge=0, description="Close a pattern of URLs after this many pages in a row with nothing new; 0 follows all."
    )
    patience: Duration = Field(
        3600.0, ge=0, description="The longest that a crawl waits for a host or a network that is down, such as 10m."
    )
    lease: Duration = Field(
        20.0, ge=1, description="On PostgreSQL: seconds after which a silent worker loses its hosts."
    )
    processes: int | None = Field(
        None,
        ge=0,
        le=64,
        description="Extra processes that analyse pages. By default one for each spare core, up to 4.",
    )
    retry_failed: bool = Field(False, description="Try again the URLs that failed in earlier runs.")
    project: str | None = Field(None, description="The settings module of the Scrapy project that it ran in.")
    watch: bool = Field(False, description="Keep running, and revisit each page when it is due.")
    refresh: Annotated[str | None, Field(pattern="^(due|all)$")] = Field(
        None, description="Revisit stored pages instead of crawling: 'due' or 'all'."
    )
