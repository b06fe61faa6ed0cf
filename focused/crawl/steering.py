"""What the user asks of a crawl from outside it: labels, new seeds and blocks."""

import time
from collections.abc import Iterable, Mapping
from enum import StrEnum

import numpy as np

from focused.crawl.blocks import apply_blocks, list_blocks, review_scope
from focused.crawl.hooks import RunContext, hooks_for
from focused.crawl.learning.review import collect_examples, refit, rescore, review
from focused.crawl.setup.definitions import stored_analyser, stored_topics
from focused.crawl.setup.editing import drop_block
from focused.crawl.step import Step
from focused.crawl.topic_state import TopicState
from focused.records.entry import Entry, Kind
from focused.records.errors import FocusedError
from focused.records.page import Example
from focused.records.urls import fingerprint
from focused.store import Database, Store, blocks
from focused.store.topics import Command
from focused.topics.fields import validate
from focused.topics.lists import as_typed
from focused.topics.topic import Topic

# Deriving every link's evidence again takes milliseconds a page. In a larger store, the old evidence is scored again.
_MOST_PAGES_REVIEWED = 1000


class Verb(StrEnum):
    """The value of a command is a resolved URL, or for a block a domain. Blocks hold for every topic."""

    YES = "yes"
    NO = "no"
    SEED = "seed"
    BLOCK = blocks.BLOCK
    LIFT = blocks.LIFT


def block_commands(typed: Iterable[str]) -> list[Command]:
    return [Command(None, Verb.BLOCK, each) for each in _domains(typed)]


def lift_commands(db: Database, typed: Iterable[str]) -> list[Command]:
    """A block is lifted as it was made: by its domain, or by its pattern."""
    known = dict(list_blocks(db))
    values = [value for each in typed for value in ([each] if each in known else _domains([each]))]
    for value in values:
        if value not in known:
            raise FocusedError(f"{value} is not a block of this store; it has {', '.join(list(known)[:20]) or 'none'}")
    return [Command(None, Verb.LIFT, value) for value in values]


def _domains(typed: Iterable[str]) -> list[str]:
    return validate(Topic, as_typed({"blocked_domains": list(typed)})).blocked_domains


def steer(address: str, commands: Iterable[Command]) -> bool:
    """Apply commands to a store now, or leave them for the crawl that is running on it and return False."""
    with Store.open(address) as store:
        with store.write(durable=True) as db:
            for command in commands:
                db.topics.send(command)
        try:
            store.claim()
        except FocusedError:
            return False
        with store.write() as db:
            if store.is_shared and db.workers.drop_expired():  # those that are left are crawling
                return False
            apply_commands(_resume(db))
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


def apply_commands(step: Step) -> None:
    commands = step.db.topics.take_commands()
    lifted = [command.value for command in commands if command.verb == Verb.LIFT]
    for value in lifted:
        drop_block(step.db, value)
    for topic in step.topics:
        apply_blocks(step.db, topic)
        if lifted:
            review_scope(step, topic)
        own = [command for command in commands if command.topic in (None, topic.name)]
        step.start_from(topic, [Entry.of(command.value) for command in own if command.verb == Verb.SEED])
        labels = {
            step.db.queue.destination(fingerprint(command.value)): command
            for command in own
            if command.verb in (Verb.YES, Verb.NO)
        }
        if labels:
            _save_labels(step, topic, labels)
            learn_labels(step, topic)


def _save_labels(step: Step, topic: TopicState, labels: Mapping[int, Command]) -> None:
    """A page has one label, however its URL was spelled. One that is not in the store is fetched next."""
    topics = step.db.topics
    topics.drop_examples(
        topic.name, [old.source for old in topics.examples(topic.name) if old.is_label and old.key in labels]
    )
    examples = [Example(label.value, label.verb == Verb.YES, key, is_label=True) for key, label in labels.items()]
    topics.save_examples(topic.name, examples)
    collect_examples(step, topic)
    unread = labels.keys() - step.db.pages.numbers(labels).keys()
    step.start_from(topic, [Entry.of(labels[key].value, kind=Kind.EXAMPLE) for key in unread])


def learn_labels(step: Step, topic: TopicState) -> None:
    """Have the verdicts and the queue follow the labels."""
    if step.pages <= _MOST_PAGES_REVIEWED:
        review(step, topic)
    else:
        refit(step, topic)
        rescore(step, topic)
