"""A page's visible text as one string, and the element around each place in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = frozenset(["script", "style", "template", "noscript", "svg", "head", "select", "textarea", "-comment"])
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_MAX_DEPTH = 200


@dataclass(eq=False)
class Element:
    node: LexborNode
    parent: "Element | None"
    depth: int
    start: int
    end: int = 0

    @cached_property
    def tag(self) -> str:
        return self.node.tag or ""

    @cached_property
    def names(self) -> str:
        """What its author called it, in lower case and in words."""
        attributes = self.node.attributes
        keys = ("class", "id", "itemprop", "data-testid", "data-test", "data-qa")
        names = " ".join(attributes.get(key) or "" for key in keys)[:400]
        return " ".join(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower()))

    @cached_property
    def style(self) -> str:
        return (self.node.attrs.get("style") or "").lower()

    @cached_property
    def is_hidden(self) -> bool:
        own = "hidden" in self.node.attrs or bool(_HIDING_STYLE.search(self.style))
        return own or bool(self.parent and self.parent.is_hidden)

    def lineage(self, levels: int = _MAX_DEPTH) -> Iterator["Element"]:
        """Itself, then its ancestors."""
        element: Element | None = self
        while element and levels:
            yield element
            element, levels = element.parent, levels - 1


class PageLayout:
    """In `text`, each text node is a line."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tree = tree
        self.elements: list[Element] = []
        self._lines: list[str] = []
        self._starts: list[int] = []
        self._owners: list[Element] = []
        self._length = 0
        if tree.root:
            self._read(tree.root, None, 0)
        self.text = "".join(self._lines)

    def _read(self, node: LexborNode, parent: Element | None, depth: int) -> None:
        element = Element(node, parent, depth, self._length)
        self.elements.append(element)
        for child in node.iter(include_text=True):
            tag = child.tag
            if tag == "-text":
                if words := (child.text_content or "").split():
                    self._starts.append(self._length)
                    self._owners.append(element)
                    self._lines.append(" ".join(words) + "\n")
                    self._length += len(self._lines[-1])
            elif tag not in _UNSEEN and depth < _MAX_DEPTH:
                self._read(child, element, depth + 1)
        element.end = self._length

    def around(self, start: int, end: int) -> Element:
        """The smallest element that holds this part of the text."""
        owner = self._owners[bisect_right(self._starts, start) - 1]
        return next((element for element in owner.lineage() if element.end >= end), owner)

    def line_at(self, place: int) -> tuple[int, int]:
        index = bisect_right(self._starts, place) - 1
        return self._starts[index], self._starts[index] + len(self._lines[index]) - 1

    def words(self, element: Element, limit: int = 300) -> str:
        return " ".join(self.text[element.start : min(element.end, element.start + limit)].split())

    def meta(self, *names: str) -> str | None:
        return next((self._metas[name] for name in names if self._metas.get(name)), None)

    @cached_property
    def _metas(self) -> dict[str, str]:
        found = (node.attributes for node in reversed(self.tree.css("meta[content]")))
        return {(a.get("property") or a.get("name") or "").lower(): (a["content"] or "").strip() for a in found}

    @cached_property
    def title(self) -> str:
        node = self.tree.css_first("title")
        return " ".join((self.meta("og:title") or (node.text() if node else "")).split())[:300]

    @cached_property
    def heading(self) -> Element | None:
        """The element that names the page: the one that best repeats its title, by choice an h1."""
        title = _pairs(self.title)

        def fit(element: Element) -> float:
            own = _pairs(self.words(element))
            shared = 2 * len(own & title) / (len(own) + len(title) or 1)
            return shared + {"h1": 0.5, "h2": 0.1}.get(element.tag, 0) - 0.3 * element.is_hidden

        named = [
            element
            for element in self.elements
            if 2 < element.end - element.start < 400
            and (element.tag in ("h1", "h2", "h3") or self.text[element.start : element.end - 1][:25] in self.title)
        ]
        best = max(named, key=fit, default=None)
        return best if best and fit(best) >= 0.45 else None


def _pairs(text: str) -> set[str]:
    text = text.lower()
    return {text[at : at + 2] for at in range(len(text) - 1)}
