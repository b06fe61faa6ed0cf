"""What the user asks of a crawl from outside it: labels, new seeds and blocks."""

from enum import StrEnum

from focused.crawl.pursuit import Pursuit
from focused.crawl.review import collect_examples, refit
from focused.crawl.step import Step
from focused.records.entry import Entry
from focused.records.page import Example
from focused.records.urls import fingerprint
from focused.store import Database
from focused.topics.scope import Scope


class Verb(StrEnum):
    """The value of a command is a resolved URL, or for BLOCK a domain."""

    YES = "yes"
    NO = "no"
    SEED = "seed"
    BLOCK = "block"


def apply_commands(step: Step) -> None:
    commands = step.db.topics.take_commands()
    for pursuit in step.pursuits:
        own = [command for command in commands if command.topic in (None, pursuit.name)]
        step.start_from(pursuit, [Entry.of(command.value) for command in own if command.verb == Verb.SEED])
        apply_blocks(step.db, pursuit)
        labels = {command.value: command.verb == Verb.YES for command in own if command.verb in (Verb.YES, Verb.NO)}
        if labels:
            examples = [Example(url, yes, fingerprint(url), is_label=True) for url, yes in labels.items()]
            step.db.topics.save_examples(pursuit.name, examples)
            collect_examples(step, pursuit)
            refit(step, pursuit)


def apply_blocks(db: Database, pursuit: Pursuit) -> None:
    pursuit.scope = Scope(pursuit.topic, db.topics.applied_values(pursuit.name, Verb.BLOCK))
