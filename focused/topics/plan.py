"""From arguments, however they were given, to what a run is to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from focused.records.errors import FocusedError
from focused.topics.fields import Words, field_name, validate
from focused.topics.files import load_topic
from focused.topics.layers import Fields, checked
from focused.topics.lists import as_typed, with_seed_lists
from focused.topics.options import Options
from focused.topics.topic import Topic


class Arguments(Options, Topic):
    """Every spider argument, and so every flag of `focused crawl`."""

    topic: Words = []


SUBJECT = frozenset({"keywords", "examples", "model", "concepts"})


@dataclass(frozen=True)
class Plan:
    options: Options
    topics: list[Topic]  # as they would be in a new store; empty if the arguments only make sense beside a stored one
    changes: Fields  # topic fields that were given as arguments
    store: str
    files: list[Fields] = field(default_factory=list)  # what each topic's file says, if they have files
    own: Fields = field(default_factory=dict)  # the spider's topic fields
    asked: frozenset[str] = frozenset()  # the names of all the arguments given


def make_plan(arguments: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> Plan:
    """`defaults` are a spider's own values. A topic file overrules them, and arguments overrule both."""
    given = {field_name(name): value for name, value in arguments.items() if value is not None}
    given = with_seed_lists({name: _or_default(name, value) for name, value in given.items()})
    defaults, asked = as_typed(defaults or {}), frozenset(name for name in given if name != "topic" or given[name])
    sources = given.pop("topic", None) or defaults.pop("topic", None) or []
    defaults.pop("topic", None)
    if isinstance(sources, str):
        sources = [sources] if "=" in sources else validate(Arguments, {"topic": sources}).topic
    validate(Arguments, defaults | given)  # names a mistake, whichever model it belongs to
    options = validate(Options, _fields_of(Options, defaults | given))
    if "near_concepts" in given:
        raise FocusedError("near_concepts is filled in from the ontology: give concepts")
    changes = checked(_fields_of(Topic, given))
    own = checked(_fields_of(Topic, defaults)) if sources or changes.keys() & SUBJECT or not options.refresh else {}
    files = [load_topic(source).model_dump(mode="json", exclude_unset=True) for source in sources]
    topics = [validate(Topic, own | file | changes) for file in files]
    if not topics and (own or changes.keys() & SUBJECT):
        unnamed = {"name": ""} if changes.get("keywords") else {}  # then its first keyword names it
        topics = [validate(Topic, own | unnamed | changes)]
    if len({topic.name for topic in topics}) < len(topics):
        raise FocusedError("two of the topics have the same name")
    if not (topics or options.store or changes.get("name")):
        raise FocusedError("name a topic: give a topic file, keywords or examples, or the store of a crawl to continue")
    store = options.store or f"crawls/{(topics[0] if topics else validate(Topic, changes)).folder_name}"
    return Plan(options, topics, changes, store, files, own, asked)


def _or_default(name: str, value: Any) -> Any:
    """A store remembers a topic's flags, and an empty one takes a value back."""
    is_empty = isinstance(value, str) and not value.strip() and name in Topic.model_fields
    return Topic.model_fields[name].get_default() if is_empty else value


def _fields_of(model: type[Options | Topic], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in model.model_fields}
