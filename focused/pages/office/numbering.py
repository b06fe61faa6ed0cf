"""The numbers that Word puts before paragraphs. They are not in the text, yet a law is cited by them."""

import re
from typing import NamedTuple

from focused.pages.office.package import Element, attribute, find, number, value

_LEVELS = 9
_PLACE = re.compile(r"%([1-9])")
_LONGEST_PATTERN = 100
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Level(NamedTuple):
    format: str = "none"
    pattern: str = ""  # such as "%1.%2"
    start: int = 1


class Label(NamedTuple):
    text: str  # a bullet has none
    number: int  # if Markdown can write it as one


class Numbering:
    def __init__(self, root: Element) -> None:
        shared = {attribute(node, "abstractNumId"): _levels(node) for node in root.iterfind("{*}abstractNum")}
        self._lists: dict[str, tuple[dict[int, Level], dict[int, int]]] = {}
        self._restarts: dict[str, dict[int, int]] = {}
        counts: dict[str, dict[int, int]] = {}  # lists of one definition count on together
        for node in root.iterfind("{*}num"):
            name, definition = attribute(node, "numId"), value(node, "abstractNumId")
            overrides = node.findall("{*}lvlOverride")
            self._lists[name] = shared.get(definition, {}) | _levels(node), counts.setdefault(definition, {})
            self._restarts[name] = {
                number(attribute(each, "ilvl")): number(value(each, "startOverride"))
                for each in overrides
                if find(each, "startOverride") is not None
            }

    def next(self, name: str, depth: int) -> Label | None:
        levels, counts = self._lists.get(name, ({}, {}))
        if (level := levels.get(depth, Level())).format == "none":
            return None
        counts[depth] = self._restarts[name].pop(depth, counts.get(depth, level.start - 1) + 1)
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)
        if level.format == "bullet":
            return Label("", 0)

        def written(place: re.Match[str]) -> str:
            own = levels.get(at := int(place[1]) - 1, Level())
            return _numeral(counts.get(at, own.start), own.format)

        text = _PLACE.sub(written, level.pattern)
        return Label(text, counts[depth] if text.rstrip(".)") == str(counts[depth]) else 0)


def _levels(node: Element) -> dict[int, Level]:
    return {
        number(attribute(level, "ilvl")): Level(
            value(level, "numFmt") or "decimal",
            value(level, "lvlText")[:_LONGEST_PATTERN],
            number(value(level, "start"), 1),
        )
        for level in node.iter("{*}lvl")
    }


def _numeral(count: int, format: str) -> str:
    text = str(count)
    if not 0 < count < 1000:
        return text
    if format.endswith("Letter"):
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif format.endswith("Roman"):
        text = ""
        for sign, worth in _ROMAN.items():
            text, count = text + sign * (count // worth), count % worth
    elif "Counting" in format:
        places = zip(f"{count:03}", ("百", "十", ""), strict=True)
        text = "".join("零一二三四五六七八九"[int(digit)] + (unit if digit != "0" else "") for digit, unit in places)
        text = re.sub("^一十", "十", text.strip("零"))
    elif format.startswith("decimalEnclosedCircle") and count <= 20:
        text = chr(ord("①") + count - 1)
    return text.upper() if format.startswith("upper") else text
