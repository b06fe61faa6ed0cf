"""What a page declares about itself in <title>, <meta>, <link> and JSON-LD."""

import json
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from selectolax.lexbor import LexborNode

_LONGEST = 1000  # characters of one value
_MOST_THINGS = 200


@dataclass(slots=True)
class Declared:
    title: str = ""
    meta: dict[str, list[str]] = field(default_factory=dict)  # by name in lower case; "rel:next" for a <link>
    things: list[dict[str, Any]] = field(default_factory=list)  # JSON-LD's main objects
    types: set[str] = field(default_factory=set)  # theirs, in lower case

    @property
    def titles(self) -> str:
        return f"{self.title}\n{self.first('og:title', 'twitter:title')}"

    def first(self, *names: str) -> str:
        return next((self.meta[name][0] for name in names if name in self.meta), "")

    def said(self, key: str) -> list[str]:
        """The values of the first thing that has this property."""
        return next((found for thing in self.things if key in thing and (found := self.names(thing[key]))), [])

    def names(self, value: Any) -> list[str]:
        """A value may be a text, an object with a name, a reference to one, or a list of these."""
        found = []
        for each in value[:_MOST_THINGS] if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                same = (thing for thing in self.things if "@id" in each and thing.get("@id") == each["@id"])
                item = each.get("item")
                each = each.get("name") or next(same, item if isinstance(item, dict) else {}).get("name")
            if isinstance(each, str) and (name := _tidy(unescape(each[:_LONGEST]))):
                found.append(name)
        return found


def read_declared(nodes: list[LexborNode]) -> Declared:
    found = Declared()
    for node in nodes:
        if (tag := node.tag) == "title":
            found.title = found.title or _tidy(node.text())
        elif tag == "script":
            _add_things(found, node.text())
        else:
            values = node.attributes
            if tag == "link":
                name, value = f"rel:{values.get('rel')}", values.get("href")
            else:
                name, value = (
                    values.get("property") or values.get("name") or values.get("itemprop") or "",
                    values.get("content"),
                )
            if name and value and (value := _tidy(value)):
                found.meta.setdefault(name.lower(), []).append(value)
    return found


def _add_things(found: Declared, source: str) -> None:
    try:
        waiting = [json.loads(source, strict=False)]
    except (ValueError, RecursionError):
        return
    for each in waiting:
        if isinstance(each, list):
            waiting += each[:_MOST_THINGS]
        elif isinstance(each, dict) and len(found.things) < _MOST_THINGS:
            found.things.append(each)
            kinds = each.get("@type")
            found.types.update(str(kind).lower() for kind in (kinds if isinstance(kinds, list) else [kinds]))
            waiting += [each[key] for key in ("@graph", "mainEntity") if key in each]


def _tidy(text: str) -> str:
    """JSON can spell half a surrogate pair, which no store takes."""
    return " ".join(text[:_LONGEST].split()).encode(errors="replace").decode()
