"""Topic files, ready topics, and the files that a topic names."""

from collections.abc import Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from focused.pages.files import read_page, read_text
from focused.records.errors import FocusedError
from focused.records.feature import parts
from focused.records.page import Example
from focused.records.urls import fingerprint
from focused.topics.fields import absolute, is_url, validate
from focused.topics.lists import as_typed
from focused.topics.toml_text import parse_topic
from focused.topics.topic import Topic

# The fields that name files. In a topic file, they are relative to that file.
_PATH_FIELDS = ("examples", "negative_examples", "dictionary", "model", "ontology")


def ready_topics() -> dict[str, Traversable]:
    folder = files("focused.models") / "topics"
    return {file.name.removesuffix(".toml"): file for file in folder.iterdir() if file.name.endswith(".toml")}


def load_topic(source: str, overrides: Mapping[str, Any] | None = None) -> Topic:
    """A topic from a path, the name of a ready topic, or TOML itself."""
    folder, name, where = Path(), "", source
    if "=" in source and not source.endswith(".toml"):
        text, where = source, "topic"
    elif (path := Path(source).expanduser()).is_file():
        text, folder, name = read_text(path), path.parent, path.stem
    elif source in (ready := ready_topics()):
        text = ready[source].read_text(encoding="utf-8")
    else:
        raise FocusedError(f"there is no topic file {source}; the ready topics are {', '.join(sorted(ready))}")
    typed = as_typed(parse_topic(text, where), folder)
    values = validate(Topic, {"name": name} | typed, where).model_dump(exclude_unset=True)
    for field in values.keys() & _PATH_FIELDS:
        values[field] = _relative_to(folder, values[field])
    for model in parts("fields"):
        model.locate_files(values, folder)
    if (model := values.get("semantic_model")) and (folder / Path(model).expanduser()).is_dir():  # or a hub's name
        values["semantic_model"] = _relative_to(folder, model)
    return validate(Topic, values | dict(overrides or {}))


def _relative_to(folder: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_relative_to(folder, each) for each in value]
    return absolute(folder, value)


def read_examples(topic: Topic) -> list[Example]:
    """Files are read now. URLs wait for the crawl."""
    sources = dict.fromkeys(topic.examples, True) | dict.fromkeys(topic.negative_examples, False)
    return [read_example(source, relevant) for source, relevant in sources.items()]


def read_example(source: str, relevant: bool) -> Example:
    if is_url(source):
        return Example(source, relevant, key=fingerprint(source))
    _, page = read_page(Path(source).expanduser())
    if not (page.title + page.text).strip():
        raise FocusedError(f"the example {source} has no text")
    return Example(source, relevant, title=page.title, text=page.text)
