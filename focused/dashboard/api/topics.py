"""Reading and editing a topic. Only those of its fields are offered that can name no file and no code."""

from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter
from pydantic import BeforeValidator, Field, create_model, model_validator

from focused.dashboard.api.shared import Input, OneCrawl, OneTopic, WebUrls
from focused.service.reports import reports
from focused.service.topics import stored_topic
from focused.topics.fields import Domains, Duration, Languages, PageTypes, Queries, Words, is_url
from focused.topics.topic import Topic

router = APIRouter(prefix="/crawls/{crawl}", tags=["Steer"])

SWITCHES = [report.switch for report in reports() if report.switch]
if TYPE_CHECKING:
    _Switches = Input
else:
    _Switches = create_model("Switches", __base__=Input, **{each.field: (bool, False) for each in SWITCHES})


class TopicFields(_Switches):
    """Null gives a field its default."""

    keywords: Words = []
    seeds: WebUrls = []
    examples: WebUrls = []
    negative_keywords: Words = []
    allowed_domains: Domains = []
    max_depth: int | None = Field(None, ge=0, le=10**6)
    threshold: float = Field(0.5, ge=0, le=1)
    page_types: PageTypes = []
    languages: Languages = []
    revisit: Duration | None = Field(None, ge=1, le=10**9)
    pinned: WebUrls = []
    alerts: Annotated[Queries, BeforeValidator(lambda text: text.splitlines() if isinstance(text, str) else text)] = []

    @model_validator(mode="before")
    @classmethod
    def _take_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        defaults = {name: field.get_default() for name, field in cls.model_fields.items()}
        return {name: defaults.get(name) if value is None else value for name, value in values.items()}


@router.get("/topic")
def get_topic(topic: OneTopic) -> TopicFields:
    """Without the examples that are files."""
    values = {name: getattr(topic, name) for name in TopicFields.model_fields}
    return TopicFields.model_construct(None, **values | {"examples": list(filter(is_url, topic.examples))})


@router.post("/topic")
def edit_topic(crawl: OneCrawl, topic: OneTopic, fields: TopicFields) -> TopicFields:
    """Change the fields that are given, and judge the stored pages again. A running crawl pauses for that."""
    if changes := _changes(topic, fields):
        crawl.edit(topic.name, changes)
    with crawl.store.read() as db:
        return get_topic(stored_topic(db, topic.name))


def _changes(topic: Topic, fields: TopicFields) -> dict[str, Any]:
    old = get_topic(topic).model_dump()
    changes = {name: value for name, value in fields.model_dump(exclude_unset=True).items() if value != old[name]}
    if "examples" in changes:
        changes["examples"] += [each for each in topic.examples if not is_url(each)]
    return changes
