"""What the user asks of a crawl from outside it: labels, new seeds and blocks."""

import time
from collections.abc import Iterable, Mapping
from enum import StrEnum

import numpy as np

from focused.crawl.definitions import stored_analyser, stored_topics
from focused.crawl.pursuit import Pursuit
from focused.crawl.review import collect_examples, refit, rescore, review
from focused.crawl.step import Step
from focused.records.entry import Entry, Kind
from focused.records.errors import FocusedError
from focused.records.page import Example
from focused.records.urls import fingerprint
from focused.store import Database, Store
from focused.store.topics import Command
from focused.topics.scope import Scope

# Deriving every link's evidence again takes milliseconds a page. In a larger store, the old evidence is scored again.
_MOST_PAGES_REVIEWED = 1000


class Verb(StrEnum):
    """The value of a command is a resolved URL, or for BLOCK a domain."""

    YES = "yes"
    NO = "no"
    SEED = "seed"
    BLOCK = "block"


def steer(address: str, commands: Iterable[Command]) -> bool:
    """Apply commands to a store now, or leave them for the crawl that is running on it and return False."""
    with Store.open(address) as store:
        with store.write() as db:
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
    step = Step(db, [Pursuit(topic, analyser, random) for topic in stored_topics(db)], time.time(), db.pages.count())
    reviewed = {row.name: row.reviewed for row in db.topics.all()}
    for pursuit in step.pursuits:
        apply_blocks(db, pursuit)
        if pursuit.digest(db) == reviewed[pursuit.name]:
            pursuit.restore(db)
        else:
            review(step, pursuit)
    return step


def apply_commands(step: Step) -> None:
    commands = step.db.topics.take_commands()
    for pursuit in step.pursuits:
        own = [command for command in commands if command.topic in (None, pursuit.name)]
        step.start_from(pursuit, [Entry.of(command.value) for command in own if command.verb == Verb.SEED])
        apply_blocks(step.db, pursuit)
        labels = {
            step.db.queue.destination(fingerprint(command.value)): command
            for command in own
            if command.verb in (Verb.YES, Verb.NO)
        }
        if labels:
            _save_labels(step, pursuit, labels)
            learn_labels(step, pursuit)


def _save_labels(step: Step, pursuit: Pursuit, labels: Mapping[int, Command]) -> None:
    """A page has one label, however its URL was spelled. One that is not in the store is fetched next."""
    topics = step.db.topics
    topics.drop_examples(
        pursuit.name, [old.source for old in topics.examples(pursuit.name) if old.is_label and old.key in labels]
    )
    examples = [Example(label.value, label.verb == Verb.YES, key, is_label=True) for key, label in labels.items()]
    topics.save_examples(pursuit.name, examples)
    collect_examples(step, pursuit)
    unread = labels.keys() - step.db.pages.numbers(labels).keys()
    step.start_from(pursuit, [Entry.of(labels[key].value, kind=Kind.EXAMPLE) for key in unread])


def learn_labels(step: Step, pursuit: Pursuit) -> None:
    """Have the verdicts and the queue follow the labels."""
    if step.pages <= _MOST_PAGES_REVIEWED:
        review(step, pursuit)
    else:
        refit(step, pursuit)
        rescore(step, pursuit)


def apply_blocks(db: Database, pursuit: Pursuit) -> None:
    pursuit.scope = Scope(pursuit.topic, db.topics.applied_values(pursuit.name, Verb.BLOCK))
