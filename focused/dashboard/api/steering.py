"""Labels, new seeds and blocked hosts."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from focused.dashboard.api.shared import Input, Limit, Offset, OneCrawl, OneTopic, WebUrl, WebUrls
from focused.dashboard.languages import language_of, translate
from focused.records.errors import FieldError
from focused.records.reason import Message
from focused.service.answers import ExplainedRow, GivenAnswer, Sample, given_answers, rows_to_review, sample
from focused.service.steering import (
    SteeringCommand,
    block_commands,
    count_blocked,
    label_commands,
    lift_commands,
    seed_commands,
    why_no_seed,
)
from focused.topics.fields import Words

router = APIRouter(prefix="/crawls/{crawl}", tags=["Steer"])


class Label(Input):
    url: WebUrl
    relevant: bool | None = Field(description="Null takes the answer back.")


class Seeds(Input):
    urls: WebUrls = Field(min_length=1)


class Blocks(Input):
    domains: Words = Field(min_length=1, description="Each covers its subdomains. With a path, it covers only that.")


class Lifted(Input):
    domains: str | list[str] = Field(min_length=1, description="As `blocked` in the crawl's hosts has them.")


class Receipt(BaseModel):
    applied: bool = Field(description="False while it waits for the running crawl to take it up.")
    note: str | None = Field(default=None, description="What was left out, and why.")


class Question(BaseModel):
    question: str


@router.get("/review")
def get_review(crawl: OneCrawl, topic: OneTopic, limit: Limit = 10) -> list[ExplainedRow]:
    """The pages without a label that the classifier is least certain of."""
    with crawl.store.read() as db:
        return rows_to_review(db, topic, crawl.judges.of(db, topic), limit)


@router.get("/sample")
def get_sample(crawl: OneCrawl, topic: OneTopic, limit: Limit = 3) -> Sample:
    """Pages that were kept, and near misses."""
    with crawl.store.read() as db:
        return sample(db, topic, crawl.judges.of(db, topic), limit)


@router.get("/labels")
def list_labels(crawl: OneCrawl, topic: OneTopic, limit: Limit = 30, offset: Offset = 0) -> list[GivenAnswer]:
    """The answers that were given."""
    with crawl.store.read() as db:
        return given_answers(db, topic, limit, offset)


@router.post("/labels", response_model_exclude_none=True)
def add_label(crawl: OneCrawl, topic: OneTopic, label: Label) -> Receipt:
    """Say whether a page is on the topic. A later label replaces an earlier one."""
    return Receipt(applied=crawl.send(label_commands(topic.name, {label.url: label.relevant})))


@router.post("/seeds", response_model_exclude_none=True)
def add_seeds(request: Request, crawl: OneCrawl, topic: OneTopic, seeds: Seeds) -> Receipt:
    """These go before every link. One that is blocked or fetched already is left out."""
    with crawl.store.read() as db:
        refusals = {url: why for url in seeds.urls if (why := why_no_seed(db, topic, url))}
    applied = crawl.send(seed_commands(topic.name, [url for url in seeds.urls if url not in refusals]))
    note = "\n".join(translate(language_of(request), why) for why in refusals.values())
    return Receipt(applied=applied, note=note or None)


@router.post("/blocks", response_model_exclude_none=True)
def add_blocks(crawl: OneCrawl, _topic: OneTopic, blocks: Blocks) -> Receipt:
    """No topic fetches any more from there, and the links that wait leave the queue."""
    return Receipt(applied=crawl.send(_block_commands(blocks)))


@router.post("/blocks/question")
def ask_about_blocks(request: Request, crawl: OneCrawl, blocks: Blocks) -> Question:
    """What `/blocks` would block, in words. It changes nothing."""
    lines = []
    with crawl.store.read() as db:
        for command in _block_commands(blocks):
            counts = count_blocked(db, command.value)
            lines.append(
                Message("Fetch no more from {}? Pages fetched there: {}. Links that wait: {}.", command.value, *counts)
                if any(counts)
                else Message("Block {}? This crawl has met no such place: check the spelling.", command.value)
            )
    return Question(question="\n".join(translate(language_of(request), line) for line in lines))


def _block_commands(blocks: Blocks) -> list[SteeringCommand]:
    try:
        return block_commands(blocks.domains)
    except FieldError as error:
        raise FieldError("domains", error.problem, f"domains: {error.problem}") from None


@router.post("/blocks/lift", response_model_exclude_none=True)
def lift_blocks(crawl: OneCrawl, lifted: Lifted) -> Receipt:
    """Lift blocks, a topic's own too, and queue what they kept out."""
    with crawl.store.read() as db:
        commands = lift_commands(db, [lifted.domains] if isinstance(lifted.domains, str) else lifted.domains)
    return Receipt(applied=crawl.send(commands))
