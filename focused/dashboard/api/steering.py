"""Labels, new seeds and blocked hosts."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from focused.dashboard.api.shared import Input, Limit, OneCrawl, OneTopic, WebUrl, WebUrls
from focused.service.pages import PageRow, rows_to_review
from focused.service.steering import block_commands, label_commands, lift_commands, seed_commands
from focused.topics.fields import Domains

router = APIRouter(prefix="/crawls/{crawl}", tags=["Steer"])


class Label(Input):
    url: WebUrl
    relevant: bool


class Seeds(Input):
    urls: WebUrls = Field(min_length=1)


class Blocks(Input):
    domains: Domains = Field(min_length=1)


class Lifted(Input):
    domains: str | list[str] = Field(min_length=1, description="As `blocked` in the crawl's hosts has them.")


class Receipt(BaseModel):
    applied: bool = Field(description="False while it waits for the running crawl to take it up.")


@router.get("/review")
def get_review(crawl: OneCrawl, topic: OneTopic, limit: Limit = 10) -> list[PageRow]:
    """The pages without a label that the classifier is least certain of."""
    with crawl.store.read() as db:
        return rows_to_review(db, topic, limit)


@router.post("/labels")
def add_label(crawl: OneCrawl, topic: OneTopic, label: Label) -> Receipt:
    """Say whether a page is on the topic. A later label replaces an earlier one."""
    return Receipt(applied=crawl.send(label_commands(topic.name, {label.url: label.relevant})))


@router.post("/seeds")
def add_seeds(crawl: OneCrawl, topic: OneTopic, seeds: Seeds) -> Receipt:
    """These go before every link."""
    return Receipt(applied=crawl.send(seed_commands(topic.name, seeds.urls)))


@router.post("/blocks")
def add_blocks(crawl: OneCrawl, _topic: OneTopic, blocks: Blocks) -> Receipt:
    """No topic fetches any more from these domains or their subdomains."""
    return Receipt(applied=crawl.send(block_commands(blocks.domains)))


@router.post("/blocks/lift")
def lift_blocks(crawl: OneCrawl, lifted: Lifted) -> Receipt:
    """Lift blocks, a topic's own too, and queue what they kept out."""
    with crawl.store.read() as db:
        commands = lift_commands(db, [lifted.domains] if isinstance(lifted.domains, str) else lifted.domains)
    return Receipt(applied=crawl.send(commands))
