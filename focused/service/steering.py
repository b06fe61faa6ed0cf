"""Telling a crawl: labels, new seeds and blocks. They are applied at once, or by the crawl that is running."""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from focused.crawling.blocks import apply_blocks, list_blocks, review_scope
from focused.crawling.hooks import RunContext, hooks_for
from focused.crawling.learning.review import finish_learning
from focused.crawling.setup.definitions import stored_analyser, stored_topics
from focused.crawling.steering import LABEL_VERBS, Verb, apply_commands
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.records.urls import fingerprint, origin_of, resolve
from focused.service.stores import one_topic, opened, reading
from focused.store import Database, Store
from focused.store.blocks import BlockQueries
from focused.store.topics import SteeringCommand
from focused.topics.fields import is_url, validate
from focused.topics.lists import as_typed
from focused.topics.scope import Scope
from focused.topics.topic import Topic

__all__ = ["SteeringCommand", "list_blocks"]


class Labelled(NamedTuple):
    pages: int
    unfetched: int
    relevant_before: int
    relevant_after: int | None  # None when the running crawl takes the labels up


def label_commands(topic: str, labels: Mapping[str, bool | None]) -> list[SteeringCommand]:
    """None takes a label back."""
    return [SteeringCommand(topic, LABEL_VERBS[label], url) for url, label in labels.items()]


def why_no_seed(db: Database, topic: Topic, url: str) -> Message | None:
    """Why adding it would fetch nothing."""
    if Scope(topic, [block for block, owner in list_blocks(db) if owner is None]).block(url):
        return Message("{} is blocked: lift the block first", url)
    if db.pages.numbers([db.queue.destination(fingerprint(url))]):
        return Message("{} has been fetched already", url)
    return None


def count_blocked(db: Database, block: str) -> tuple[int, int]:
    """The fetched pages and the waiting links that a block would cover."""
    scope, queries, name = Scope(Topic.model_construct(), [block]), db.of(BlockQueries), block.partition("/")[0]
    urls = queries.pages_near(name), [entry.url for entry in queries.waiting_near(name)]
    pages, links = (sum(scope.block(url) is not None for url in each) for each in urls)
    return pages, links


def seed_commands(topic: str, urls: Iterable[str]) -> list[SteeringCommand]:
    return [SteeringCommand(topic, Verb.SEED, url) for url in urls]


def block_commands(typed: Iterable[str]) -> list[SteeringCommand]:
    return [SteeringCommand(None, Verb.BLOCK, each) for each in _blocks(typed)]


def lift_commands(db: Database, typed: Iterable[str]) -> list[SteeringCommand]:
    """A block is lifted as it was made: by its domain, or by its pattern."""
    known = dict(list_blocks(db))
    values = [value for each in typed for value in ([each] if each in known else _blocks([each]))]
    for value in values:
        if value not in known:
            raise FocusedError(
                Message("{} is not a block of this store; it has {}", value, ", ".join(list(known)[:20]) or "none")
            )
    return [SteeringCommand(None, Verb.LIFT, value) for value in values]


def _blocks(typed: Iterable[str]) -> list[str]:
    """Domains, each with its path if it was given one."""
    blocks = []
    for text in as_typed({"blocked_domains": list(typed)})["blocked_domains"]:
        for name in validate(Topic, {"blocked_domains": [text]}).blocked_domains:
            url = resolve(text if is_url(text) else f"http://{text.lstrip('*.')}") or ""
            blocks.append(name if (path := url.removeprefix(origin_of(url))) == "/" else name + path)
    return blocks


def label_pages(address: str, topic: str | None, labels: Mapping[str, bool]) -> Labelled:
    with reading(address) as db:
        name, keys = one_topic(db, topic), {db.queue.destination(fingerprint(url)) for url in labels}
        unfetched, before = len(keys) - len(db.pages.numbers(keys)), db.verdicts.count_relevant([name])
    if not steer(address, label_commands(name, labels)):
        return Labelled(len(keys), unfetched, before, None)
    with reading(address) as db:
        return Labelled(len(keys), unfetched, before, db.verdicts.count_relevant([name]))


def send(store: Store, commands: Iterable[SteeringCommand]) -> None:
    """Leave commands for the crawl that is running, or else for the next."""
    with store.write(durable=True) as db:
        for command in commands:
            db.topics.send(command)


def is_applied(store: Store) -> bool:
    """Whether every command has had its effect."""
    with store.read() as db:
        return not db.topics.is_learning()


def steer(address: str, commands: Iterable[SteeringCommand]) -> bool:
    """Apply commands to a store now, or leave them for the crawl that is running on it and return False."""
    with opened(address) as store:
        send(store, commands)
        try:
            store.claim()
        except FocusedError:
            return False
        with store.write() as db:
            if store.is_shared and db.workers.drop_expired():  # those that are left are crawling
                return False
            apply_commands(step := _resume(db))
            for topic in step.topics:
                finish_learning(step, topic)
    return True


def _resume(db: Database) -> Step:
    analyser, random = stored_analyser(db), np.random.default_rng(0)
    topics = [TopicState(topic, analyser, random) for topic in stored_topics(db)]
    step = Step(db, topics, time.time(), db.pages.count(), hooks_for(db, RunContext(topics, topics)))
    reviewed = {row.name: row.reviewed for row in db.topics.all()}
    for topic in step.topics:
        apply_blocks(db, topic)
        if topic.digest(db) == reviewed[topic.name]:
            topic.restore(db)
        else:
            review_scope(step, topic)
    return step
