"""Keeping topics in a store, so that it needs none of the files that they came from."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from focused.crawl.plan import Plan
from focused.language.meaning import ENGLISH_MODEL, MULTILINGUAL_MODEL, load_encoder
from focused.pages.analyser import Analyser
from focused.records.errors import FocusedError
from focused.store import Database
from focused.store.topics import LearnedState
from focused.strategies.registry import make_strategy
from focused.topics.classifier import classifier_class
from focused.topics.dictionary import read_dictionary
from focused.topics.fields import validate
from focused.topics.files import read_examples
from focused.topics.neighbourhood import with_concepts, with_labels
from focused.topics.topic import Topic
from focused.topics.trained import read_model


def stored_topics(db: Database) -> list[Topic]:
    topics = [validate(Topic, json.loads(row.definition), f"the stored topic {row.name}") for row in db.topics.all()]
    return list(map(with_labels, topics))


def stored_analyser(db: Database) -> Analyser:
    return analyser_for(stored_topics(db), [word for row in db.topics.all() for word in row.dictionary.splitlines()])


def analyser_for(topics: Sequence[Topic], dictionary: Iterable[str]) -> Analyser:
    """Pages are analysed once for all topics, so every topic's words are kept whole."""
    keywords = {keyword for topic in topics for keyword in topic.keywords + topic.negative_keywords}
    return Analyser(tuple(sorted(keywords)), tuple(sorted(set(dictionary))), _embedding_model(topics))


def _embedding_model(topics: Sequence[Topic]) -> str | None:
    topics = [topic for topic in topics if topic.is_semantic]
    named = sorted({topic.semantic_model for topic in topics if topic.semantic_model})
    if len(named) > 1:
        raise FocusedError(f"the topics of a store share one semantic_model, and these name {' and '.join(named)}")
    if named or not topics:
        return named[0] if named else None
    is_english = all(topic.keywords and all(map(str.isascii, topic.keywords)) for topic in topics)
    return ENGLISH_MODEL if is_english else MULTILINGUAL_MODEL


def check_topic(topic: Topic) -> None:
    """Raise what would otherwise come up after a store was made."""
    make_strategy(topic)
    classifier_class(topic)
    read_dictionary(topic)
    read_examples(topic)
    with_concepts(topic)
    if topic.semantic_model and topic.is_semantic:
        load_encoder(topic.semantic_model)
    if topic.model:
        read_model(topic)
    if topic.logins:
        from focused.crawl.logins import check_logins

        check_logins(topic.logins)
    for engine in topic.engines:
        from focused.sources.engines.registry import make_engine

        make_engine(engine)


def save_plan(db: Database, plan: Plan) -> list[str]:
    """Add or update the plan's topics, and return their names."""
    if plan.topics:
        for topic in plan.topics:
            _save(db, with_concepts(topic), read_dictionary(topic), with_examples=True)
            _save_model(db, topic)
        return [topic.name for topic in plan.topics]
    names = db.topics.names(plan.changes.get("name"))
    if not names:
        raise FocusedError("the store has no topic to continue: give a topic file, keywords or examples")
    for row in db.topics.all():
        if row.name in names and plan.changes:
            topic = validate(Topic, json.loads(row.definition) | plan.changes)
            make_strategy(topic)
            topic = with_concepts(topic) if "ontology" in plan.changes else topic
            _save(db, topic, read_dictionary(topic) if "dictionary" in plan.changes else row.dictionary.splitlines())
    return names


def _save_model(db: Database, topic: Topic) -> None:
    """Its revision rises only when the file has changed, and the stored pages are then judged again."""
    if topic.model:
        arrays, old = read_model(topic).arrays(), db.topics.state(topic.name, "model")
        if old is None or not all(np.array_equal(value, old.arrays[name]) for name, value in arrays.items()):
            db.topics.save_state(topic.name, "model", LearnedState(old.revision + 1 if old else 1, 0, arrays))


def _save(db: Database, topic: Topic, dictionary: list[str], with_examples: bool = False) -> None:
    db.topics.save(topic.name, topic.model_dump_json(exclude_unset=True), "\n".join(dictionary))
    if not with_examples:
        return
    stored = {example.source: example for example in db.topics.examples(topic.name)}
    examples = {example.source: example for example in read_examples(topic)}
    db.topics.drop_examples(topic.name, [s for s, old in stored.items() if s not in examples and not old.is_label])
    for source, example in examples.items():
        if old := stored.get(source):
            if old.is_label:
                continue
            if example.text is None:  # a URL is fetched once
                example = replace(old, relevant=example.relevant)
        db.topics.save_examples(topic.name, [example])
