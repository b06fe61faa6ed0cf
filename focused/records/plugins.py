"""Loading a plug-in class by its short name or its dotted path."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TypeVar

from focused.records.errors import FocusedError

T = TypeVar("T")


def load_plugin(name: str, known: Mapping[str, str], base: type[T]) -> type[T]:
    noun = base.__name__.lower()
    if name not in known and "." not in name and ":" not in name:
        raise FocusedError(f"unknown {noun} {name!r}: choose from {', '.join(known)}, or give a dotted path")
    try:
        found = resolve_name(known.get(name, name))
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise FocusedError(f"cannot load the {noun} {name!r}: {error}") from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise FocusedError(f"{name!r} is not a subclass of {base.__name__}")
    return found
