"""The text of a topic file, and the mistakes that TOML lets pass or names badly."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from focused.records.errors import FocusedError
from focused.topics.added import AddedFields
from focused.topics.fields import Hint, field_name, hint_of
from focused.topics.topic import Topic

_BACKSLASHES = "backslashes are escapes between double quotes: put a path or a pattern in 'single quotes'"
# A line break is a fine separator before a URL. Any other control character came from a backslash.
_CONTROL = re.compile(r"[\b\f\r\t]|\n(?!\s*(?:\w+://|$))")
_OF_A_RUN = ("max_pages", "max_relevant", "max_time", "delay")


def parse_topic(text: str, where: str) -> dict[str, Any]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise FocusedError(f"{where}: {error}{_hint(text, str(error))}") from None
    values = {field_name(key): value for key, value in table.items()}
    if len(values) < len(table):
        raise FocusedError(f"{where}: a field is given twice, in different spellings")
    for name, value in values.items():
        if name in _OF_A_RUN:
            raise FocusedError(f"{where}: {name} belongs to a run, not to a topic: give --{name.replace('_', '-')}")
        hint = hint_of(Topic.model_fields.get(name))
        if hint.has_backslashes and any(_was_escaped(each, text) for each in _texts(value)):
            raise FocusedError(f"{where}: {name}: {_BACKSLASHES}")
        if stray := next(_strays(name, value, values, hint), None):
            remedy = f', or write "{stray.title().replace("_", " ")}" for a label' if hint.own_keys else ""
            raise FocusedError(f"{where}: {stray} is below [{name}], and so part of it: move it above{remedy}")
    return values


def _hint(text: str, error: str) -> str:
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if re.search(r"(?m)^\s*(```|~~~)", text):
        return "; delete the code fence: the lines with ```, and any text outside them"
    if re.search(r'"[^"]*\\', line):
        return f"; {_BACKSLASHES}"
    return "; TOML needs plain quotes and commas" if re.search("[“”‘’，＝]", line) else ""


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _was_escaped(value: str, text: str) -> bool:
    """Whether a control character was written as an escape, and not typed in a string of several lines."""
    found = _CONTROL.finditer(value)
    return any(json.dumps(value[max(at.start() - 2, 0) : at.end()], ensure_ascii=False)[1:-1] in text for at in found)


def _strays(table: str, value: Any, values: Mapping[str, Any], hint: Hint) -> Iterator[str]:
    """The topic's own fields among a table's keys. A strategy names any option that it does not know."""
    if table not in AddedFields.model_fields:
        return
    fields = [*Topic.model_fields, *_OF_A_RUN]
    for part in value if isinstance(value, list) else [value]:
        for key in part if isinstance(part, dict) else ():
            if re.fullmatch(r"\w+([_-]\w+)+", key):
                is_stray = bool(get_close_matches(field_name(key), fields, cutoff=0.9))
            else:
                is_stray = key in fields and key not in values and key not in hint.own_keys
            if is_stray:
                yield key
