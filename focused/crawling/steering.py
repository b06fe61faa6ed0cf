"""Carrying out what the user asks of a crawl from outside it: labels, new seeds and blocks."""

from collections.abc import Mapping
from enum import StrEnum

from focused.crawling.blocks import apply_blocks, review_scope, withdraw
from focused.crawling.learning.review import collect_examples, order_refit, review
from focused.crawling.setup.editing import drop_block
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.records.entry import Entry, Kind
from focused.records.page import Example
from focused.records.urls import fingerprint
from focused.store import blocks
from focused.store.topics import SteeringCommand
from focused.topics.fields import is_url

# Deriving every link's evidence again takes milliseconds a page. In a larger store, the old evidence is scored again.
_MOST_PAGES_REVIEWED = 1000


class Verb(StrEnum):
    """The value of a command is a resolved URL, or a block's domain and path. Blocks hold for every topic."""

    YES = "yes"
    NO = "no"
    UNLABEL = "unlabel"
    SEED = "seed"
    BLOCK = blocks.BLOCK
    LIFT = blocks.LIFT


LABEL_VERBS = {True: Verb.YES, False: Verb.NO, None: Verb.UNLABEL}


ANSWERS = (Verb.YES, Verb.NO, Verb.UNLABEL)


def apply_commands(step: Step) -> None:
    commands = step.db.topics.take_commands()
    lifted = [command.value for command in commands if command.verb == Verb.LIFT]
    for value in lifted:
        drop_block(step.db, value)
    for command in commands:
        if command.verb == Verb.BLOCK:
            withdraw(step, command.value)
    for topic in step.topics:
        apply_blocks(step.db, topic)
        if lifted:
            review_scope(step, topic)
        own = [command for command in commands if command.topic in (None, topic.name)]
        step.start_from(topic, [Entry.of(command.value) for command in own if command.verb == Verb.SEED])
        labels = {
            step.db.queue.destination(fingerprint(command.value)): command for command in own if command.verb in ANSWERS
        }
        if labels:
            _save_labels(step, topic, labels)
            learn_labels(step, topic)


def _save_labels(step: Step, topic: TopicState, labels: Mapping[int, SteeringCommand]) -> None:
    """A page has one label, however its URL was spelled. One that is not in the store is fetched next."""
    topics = step.db.topics
    topics.drop_examples(
        topic.name, [old.source for old in topics.examples(topic.name) if old.is_label and old.key in labels]
    )
    labels = {key: label for key, label in labels.items() if label.verb != Verb.UNLABEL}
    named = dict.fromkeys(topic.definition.examples, True) | dict.fromkeys(topic.definition.negative_examples, False)
    stored = {each.source for each in topics.examples(topic.name)}  # a label may have stood in an example's place
    topics.save_examples(
        topic.name,
        [Example(url, yes, fingerprint(url)) for url, yes in named.items() if url not in stored and is_url(url)],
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
        order_refit(step, topic)
