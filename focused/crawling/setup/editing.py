"""Adding a plan's topics to a store, or editing those that it has. An edit changes only what it names."""

import json
import logging
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from focused.classifiers.trained import read_model
from focused.crawling.setup.definitions import check_flags, check_topic
from focused.records.errors import FocusedError
from focused.store import Database
from focused.store.topics import LearnedState, StoredTopic
from focused.topics.dictionary import read_dictionary
from focused.topics.fields import validate
from focused.topics.files import read_example
from focused.topics.layers import BLOCKS, Fields, Layers
from focused.topics.neighbourhood import with_concepts
from focused.topics.plan import SUBJECT, Plan
from focused.topics.topic import Topic

logger = logging.getLogger(__name__)


def save_plan(db: Database, plan: Plan) -> list[str]:
    """Return the names of the topics that the run is for."""
    stored, names = {row.name: row for row in db.topics.all()}, []
    for name, given in _edits(db, plan, stored):
        names.append(name)
        if name not in stored:
            _save(db, name, Layers(given.spider, given.file).edited(given, True), given, None)
            if stored:
                logger.warning(
                    "Added the topic %s beside %s; to edit a topic, give its --name", name, ", ".join(stored)
                )
        elif given.fields():
            layers = _layers(db, stored[name], given).edited(given, file_overrules="topic" in plan.asked)
            _save(db, name, layers, given, stored[name])
    return names


def drop_block(db: Database, block: str) -> None:
    """Take a domain or a pattern out of every topic that blocks it."""
    for row in db.topics.all():
        before = _layers(db, row, Layers())
        if (after := before.without_block(block)) != before:
            definition = json.loads(row.definition) | {name: after.flags[name] for name in after.flags.keys() & BLOCKS}
            db.topics.save(row.name, validate(Topic, definition).model_dump_json(exclude_unset=True), row.dictionary)
            db.topics.save_layers(row.name, after.to_json())


def _edits(db: Database, plan: Plan, stored: dict[str, StoredTopic]) -> Iterator[tuple[str, Layers]]:
    if plan.files:
        for topic, file in zip(plan.topics, plan.files, strict=True):
            yield topic.name, Layers(plan.own, file, plan.changes)
    else:
        given = Layers(plan.own, {}, plan.changes)
        yield from ((name, given) for name in _meant(db, plan, stored))


def _meant(db: Database, plan: Plan, stored: dict[str, StoredTopic]) -> list[str]:
    """Which topics flags are about, when no file says."""
    named = plan.changes.get("name")
    if not plan.topics:
        if not (names := db.topics.names(named)):
            raise FocusedError("the store has no topic to continue: give a topic file, keywords or examples")
        return names
    (topic,) = plan.topics
    others = [row for row in stored.values() if _is_of_spider(db, row, plan.own)]
    has_subject = bool(plan.changes.keys() & SUBJECT)
    if named or topic.name in stored or not others or (has_subject and all(_is_apart(topic, row) for row in others)):
        return [topic.name]
    if has_subject and len(others) > 1:
        raise FocusedError(
            f"give --name: one of {', '.join(row.name for row in others)} to edit it, or a new one to add a topic"
        )
    return [row.name for row in others]


def _is_of_spider(db: Database, row: StoredTopic, own: Fields) -> bool:
    """A spider with a topic of its own edits only what it has made."""
    if not own:
        return True
    if layers := db.topics.layers(row.name):
        return bool(json.loads(layers)["spider"].get("name") == own.get("name"))
    marks = json.loads(row.definition).get("required_marks")
    return bool(marks) and marks == own.get("required_marks") and not own.keys() & SUBJECT


def _is_apart(topic: Topic, row: StoredTopic) -> bool:
    """With seeds of its own and nothing in common, it is another topic and no edit."""
    old = json.loads(row.definition)
    return bool(topic.seeds) and not any(
        set(getattr(topic, name)).intersection(old.get(name, ()))
        for name in ("seeds", "keywords", "examples", "concepts")
    )


def _layers(db: Database, row: StoredTopic, given: Layers) -> Layers:
    layers = db.topics.layers(row.name)
    return Layers(**json.loads(layers)) if layers else Layers.of_definition(json.loads(row.definition), given)


def _save(db: Database, name: str, layers: Layers, now: Layers, row: StoredTopic | None) -> None:
    """A file is read only when this run names it. Otherwise the store's copy serves."""
    topic, old = (
        validate(Topic, layers.fields() | {"name": name}),
        validate(Topic, json.loads(row.definition) if row else {}),
    )
    given = now.fields()
    if old.has_subject and not topic.has_subject:
        raise FocusedError(f"the topic {name} needs keywords or examples")
    changed = {field for field in Topic.model_fields if getattr(topic, field) != getattr(old, field)}
    fresh = changed | {field for field in given if given[field] == layers.fields()[field]}
    check_topic(topic, fresh)
    check_flags(topic, now.flags)
    if fresh & {"ontology", "concepts"} or ("keywords" in changed and not topic.concepts):
        topic = with_concepts(topic)
    elif old.near_concepts:
        topic = topic.model_copy(update={"near_concepts": old.near_concepts})
    dictionary = row.dictionary if row and "dictionary" not in fresh else "\n".join(read_dictionary(topic))
    db.topics.save(name, topic.model_dump_json(exclude_unset=True), dictionary)
    db.topics.save_layers(name, layers.to_json())
    _save_examples(db, topic, [*given.get("examples", ()), *given.get("negative_examples", ())])
    if "model" in fresh:
        _save_model(db, topic)
    if lifted := [each for field in BLOCKS for each in getattr(old, field) if each not in getattr(topic, field)]:
        logger.warning("The topic %s no longer blocks %s", name, ", ".join(lifted))
        db.topics.forget_reviews()  # the block held for the other topics too


def _save_model(db: Database, topic: Topic) -> None:
    """Its revision rises only when the file has changed, and the stored pages are then judged again."""
    if not topic.model:
        db.topics.drop_state(topic.name, "model")
        return
    arrays, old = read_model(topic).arrays(), db.topics.state(topic.name, "model")
    if old is None or not all(np.array_equal(value, old.arrays[name]) for name, value in arrays.items()):
        db.topics.save_state(topic.name, "model", LearnedState(old.revision + 1 if old else 1, 0, arrays))


def _save_examples(db: Database, topic: Topic, named: Collection[str]) -> None:
    """A label outranks an example, and a URL is fetched once."""
    stored = {example.source: example for example in db.topics.examples(topic.name)}
    sources = dict.fromkeys(topic.examples, True) | dict.fromkeys(topic.negative_examples, False)
    db.topics.drop_examples(topic.name, [s for s, old in stored.items() if s not in sources and not old.is_label])
    for source, relevant in sources.items():
        old = stored.get(source)
        if old is None or (old.key is None and source in named):
            db.topics.save_examples(topic.name, [read_example(source, relevant)])
        elif not old.is_label:
            db.topics.save_examples(topic.name, [replace(old, relevant=relevant)])
