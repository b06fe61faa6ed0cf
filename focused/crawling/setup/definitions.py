"""The topics of a store, which needs none of the files that they came from, and the checks of a new one."""

import json
from collections.abc import Collection, Iterable, Sequence

from focused.classifiers.base import CLASSIFIERS, classifier_class
from focused.classifiers.trained import read_model
from focused.language.meaning import ENGLISH_MODEL, MULTILINGUAL_MODEL, load_encoder
from focused.pages.analyser import Analyser
from focused.records.errors import FocusedError
from focused.records.page import Selectors
from focused.store import Database
from focused.strategies.registry import make_strategy
from focused.topics.added import added_fields
from focused.topics.dictionary import read_dictionary
from focused.topics.fields import hint_of, validate
from focused.topics.ignoring import is_selector
from focused.topics.neighbourhood import with_concepts, with_labels
from focused.topics.topic import Topic


def stored_topics(db: Database) -> list[Topic]:
    topics = [validate(Topic, json.loads(row.definition), f"the stored topic {row.name}") for row in db.topics.all()]
    return list(map(with_labels, topics))


def stored_analyser(db: Database) -> Analyser:
    return analyser_for(stored_topics(db), [word for row in db.topics.all() for word in row.dictionary.splitlines()])


def analyser_for(topics: Sequence[Topic], dictionary: Iterable[str]) -> Analyser:
    """Pages are analysed once for all topics, so every topic's words are kept whole."""
    keywords = {keyword for topic in topics for keyword in topic.keywords + topic.negative_keywords}
    return Analyser(
        tuple(sorted(keywords)), tuple(sorted(set(dictionary))), _embedding_model(topics), selectors_of(topics)
    )


def selectors_of(topics: Sequence[Topic]) -> Selectors:
    def of_all(name: str) -> tuple[str, ...]:
        return tuple(sorted({each for topic in topics for each in getattr(topic, name)}))

    return Selectors(of_all("content"), of_all("exclude"), tuple(filter(is_selector, of_all("ignore"))))


def _embedding_model(topics: Sequence[Topic]) -> str | None:
    topics = [topic for topic in topics if topic.is_semantic]
    named = sorted({topic.semantic_model for topic in topics if topic.semantic_model})
    if len(named) > 1:
        raise FocusedError(f"the topics of a store share one semantic_model, and these name {' and '.join(named)}")
    if named or not topics:
        return named[0] if named else None
    is_english = all(topic.keywords and all(map(str.isascii, topic.keywords)) for topic in topics)
    return ENGLISH_MODEL if is_english else MULTILINGUAL_MODEL


def check_topic(topic: Topic, fields: Collection[str] = Topic.model_fields.keys()) -> None:
    """Raise what would otherwise come up in the crawl. Only the files that `fields` name need to be there."""
    make_strategy(topic)
    classifier_class(topic)
    if "dictionary" in fields:
        read_dictionary(topic)
    if "ontology" in fields or "concepts" in fields:
        with_concepts(topic)
    if topic.semantic_model and topic.is_semantic:
        load_encoder(topic.semantic_model)
    if topic.model and "model" in fields:
        read_model(topic)
    for added in added_fields(topic):
        added.check()


def check_flags(topic: Topic, flags: Collection[str]) -> None:
    """A flag is used or refused."""
    for flag in flags:
        needed = hint_of(Topic.model_fields.get(flag)).needs
        if needed and getattr(topic, flag) and not getattr(topic, needed) and needed not in flags:
            raise FocusedError(f"--{flag} does nothing without --{needed}".replace("_", "-"))
    is_built_in = "classifier" in topic.model_fields_set and topic.classifier in CLASSIFIERS.keys() - {"trained"}
    if topic.model and is_built_in and "model" in flags:
        raise FocusedError(f"the classifier {topic.classifier} uses no model: give --classifier trained")
