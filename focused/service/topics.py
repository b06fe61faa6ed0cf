"""The topics that a store holds."""

from focused.crawling.setup.definitions import stored_topics
from focused.service.errors import NotFound
from focused.store import Database
from focused.topics.topic import Topic


def stored_topic(db: Database, name: str | None) -> Topic:
    """By default the first."""
    if not (names := db.topics.names(name)):
        raise NotFound("this store has no topic yet")
    return next(each for each in stored_topics(db) if each.name == names[0])


def topic_names(db: Database) -> list[str]:
    return db.topics.names()
