"""From arguments, however they were given, to what a run is to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from focused.crawl.options import Options
from focused.records.errors import FocusedError
from focused.topics.fields import Words, field_name, validate
from focused.topics.files import load_topic
from focused.topics.lists import as_typed, with_seed_lists
from focused.topics.topic import Topic


class Arguments(Options, Topic):
    """Every spider argument, and so every flag of `focused crawl`."""

    topic: Words = []


@dataclass(frozen=True)
class Plan:
    options: Options
    topics: list[Topic]  # empty to continue the store's own
    changes: dict[str, Any]  # topic fields that were given as arguments
    store: str


def make_plan(arguments: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> Plan:
    """`defaults` are a spider's own values. A topic file overrules them, and arguments overrule both."""
    given = with_seed_lists({field_name(name): value for name, value in arguments.items() if value is not None})
    defaults = as_typed(defaults or {})
    sources = given.pop("topic", None) or defaults.pop("topic", None) or []
    defaults.pop("topic", None)
    if isinstance(sources, str):
        sources = [sources] if "=" in sources else validate(Arguments, {"topic": sources}).topic
    validate(Arguments, defaults | given)  # names a mistake, whichever model it belongs to
    options = validate(Options, _fields_of(Options, defaults | given))
    changes, own = _fields_of(Topic, given), _fields_of(Topic, defaults)
    topics = [load_topic(source, changes) for source in sources]
    topics = [validate(Topic, own | topic.model_dump(exclude_unset=True)) for topic in topics]
    if not topics and (changes.keys() & {"keywords", "examples", "model", "concepts"} or (own and not options.refresh)):
        if changes.get("keywords"):
            own.pop("name", None)
        topics = [validate(Topic, own | changes)]
    if len({topic.name for topic in topics}) < len(topics):
        raise FocusedError("two of the topics have the same name")
    if not topics and options.store is None:
        raise FocusedError("name a topic: give a topic file, keywords or examples, or the store of a crawl to continue")
    return Plan(options, topics, changes, options.store or f"crawls/{topics[0].folder_name}")


def _fields_of(model: type[Options | Topic], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in model.model_fields}
