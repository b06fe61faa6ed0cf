"""The topics that a store holds."""

import json
from collections.abc import Mapping
from typing import Any

from focused.crawling.setup.definitions import stored_topics
from focused.crawling.setup.editing import save_plan
from focused.records.errors import FieldError
from focused.records.reason import Message
from focused.records.urls import fingerprint
from focused.service.errors import NameTaken, NotFound
from focused.store import Database
from focused.topics.fields import validate
from focused.topics.layers import checked
from focused.topics.options import Options
from focused.topics.plan import Plan
from focused.topics.topic import Topic


def stored_topic(db: Database, name: str | None) -> Topic:
    """By default the first."""
    if not (names := db.topics.names(name)):
        raise NotFound("this store has no topic yet")
    return next(each for each in stored_topics(db) if each.name == names[0])


def topic_names(db: Database) -> list[str]:
    return db.topics.names()


def title_of(db: Database, folder_name: str) -> str:
    """What people call the crawl. A folder's name cannot spell every topic's."""
    names = db.topics.names()
    return db.topics.title() or (names[0] if len(names) == 1 else folder_name)


def is_taken(db: Database, name: str) -> bool:
    """Whether a new topic of this name would overwrite work. One that has fetched nothing was a mistake."""
    if name not in db.topics.names():
        return False
    layers = db.topics.layers(name)
    return bool(db.pages.count() or layers is None or json.loads(layers)["file"])


def replace_topic(db: Database, topic: Topic) -> None:
    """Add it, or put it in the place of a mistaken one."""
    if is_taken(db, topic.name):
        raise NameTaken
    cleared = json.loads(layers)["flags"] if (layers := db.topics.layers(topic.name)) else ()
    fields = {name: Topic.model_fields[name].get_default() for name in cleared}
    save_fields(db, topic.name, fields | topic.model_dump(mode="json", exclude_unset=True))


def save_fields(db: Database, name: str, fields: Mapping[str, Any]) -> None:
    """Add a topic, or change these fields of it. A seed that is taken out is not tried again."""
    old = next((each for each in stored_topics(db) if each.name == name), None)
    changes = checked({**fields, "name": name})
    topic = validate(Topic, (old.model_dump(exclude_unset=True) if old else {}) | changes)
    if old and old.has_subject and not topic.has_subject:
        raise FieldError("keywords", Message("give keywords or example pages"))
    save_plan(db, Plan(Options.model_validate({}), [topic], changes, ""))
    if old:
        wanted = {url for each in stored_topics(db) for url in (*each.seeds, *each.examples)}
        db.queue.drop_unfetched([fingerprint(url) for url in (*old.seeds, *old.examples) if url not in wanted])
