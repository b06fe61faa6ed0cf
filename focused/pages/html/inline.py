"""The part of the walk that reads what stands inside a line: links, emphasis, images and formulas."""

import re
from collections.abc import Callable
from typing import Any

from selectolax.lexbor import LexborNode

from focused.pages.html.addresses import Addresses
from focused.pages.html.formulas import tex_of
from focused.pages.html.writer import Writer
from focused.records.document import Style

Values = dict[str, str | None]
# What to do at an element's end: nothing, a method to call, or a box's state to put back.
Ending = Callable[[], None] | tuple[Any, ...] | None

HIDDEN_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_STYLES: dict[str, Style] = {"b": "strong", "strong": "strong", "em": "emphasis", "i": "emphasis", "var": "emphasis"}
_STYLES |= dict.fromkeys(["code", "kbd", "samp", "tt"], "code")
_UNREAD = frozenset([
    "-comment", "audio", "canvas", "datalist", "input", "noembed", "noframes", "rp", "rt", "select", "source", "style",
    "svg", "template", "textarea", "video",
])  # fmt: skip
_DECLARING = frozenset(["link", "meta", "script", "title"])
_EMBEDDING = frozenset(["area", "frame", "iframe"])
_NOT_SHOWN = re.compile(r"sr-only|screen-reader|visually-?hidden|editsection")
_PERMALINKS = frozenset(["¶", "#", "§", "🔗", "\u200b", "\uf0c1"])


class Inline:
    def __init__(self, addresses: Addresses) -> None:
        self._addresses = addresses
        self.writer = Writer(addresses.own)
        self.anchors: list[list[Any]] = []  # URL, node, attributes, box, block, and start and end in the page's text
        self.declaring: list[LexborNode] = []
        self.noted: list[tuple[int, LexborNode]] = []  # inline elements that may hold a date or a name, by block
        self._open_anchors: list[list[Any]] = []
        self._last_image = ""

    def _inline(self, tag: str, node: LexborNode) -> tuple[bool, Ending]:
        """Whether its children are to be read, and what to do after them."""
        writer = self.writer
        if tag == "a":
            return self._link(node)
        if tag in _STYLES:
            writer.open.append((writer.length, _STYLES[tag], ""))
            return True, writer.close_span
        if tag in _UNREAD:
            pass
        elif tag in _DECLARING:
            self._declare(tag, node)
        elif tag == "img":
            self._image(node.attributes)
        elif tag == "br":
            if writer.gap == "\n" and writer.setting.kind == "paragraph":
                writer.flush()
            writer.gap = "\n" if writer.setting.kind == "paragraph" and writer.parts else " "
        elif tag == "math":
            writer.formula(tex_of(node), node.attrs.get("display") == "block")
        elif tag in _EMBEDDING:
            self._anchor(node, writer.offset + writer.length, writer.offset + writer.length)
        else:
            if tag == "time":
                self.noted.append((len(writer.blocks), node))
            return True, None
        return False, None

    def _is_shown(self, span: LexborNode, values: Values) -> bool:
        classes, writer = values.get("class") or "", self.writer
        if "aria-hidden" in values and self._follows_formula():
            return False
        if "style" in values and HIDDEN_STYLE.search(values["style"] or "") and not span.css_first("math, p, div"):
            return self._pass_over(span)
        if classes and writer.parts and _NOT_SHOWN.search(classes):
            return self._pass_over(span)
        if "author" in classes or "itemprop" in values:
            self.noted.append((len(writer.blocks), span))
        return True

    def _follows_formula(self) -> bool:
        """What is hidden from screen readers there is the same formula, as it is drawn."""
        spans = self.writer.spans
        return bool(spans) and spans[-1][2] == "tex" and spans[-1][1] == self.writer.length

    def _pass_over(self, node: LexborNode) -> bool:
        """Leave out its text, but not its links."""
        place = self.writer.offset + self.writer.length
        for link in node.css("a[href]"):
            self._anchor(link, place, place)
        return False

    def _anchor(self, node: LexborNode, start: int, end: int) -> None:
        values = node.attributes
        if url := self._addresses.absolute(values.get("href") or values.get("src") or ""):
            self.anchors.append([url, node, values, self.writer.box, len(self.writer.blocks), start, end])

    def _link(self, node: LexborNode) -> tuple[bool, Ending]:
        writer, values = self.writer, node.attributes
        if (reference := values.get("href")) is None:
            return node.text() not in _PERMALINKS, None
        if "#" in reference and node.text().strip() in _PERMALINKS:
            return False, None
        if not (url := self._addresses.absolute(reference)):
            return True, None
        if (spans := writer.spans) and spans[-1][1] == writer.length and spans[-1][2] == "link" and spans[-1][3] != url:
            writer.gap = writer.gap or " "  # a style sheet sets them apart
        anchor = [url, node, values, writer.box, len(writer.blocks), writer.offset + writer.length, 0]
        self.anchors.append(anchor)
        self._open_anchors.append(anchor)
        writer.open.append((writer.length, "link", url))
        return True, self._end_link

    def _end_link(self) -> None:
        writer = self.writer
        writer.close_span()
        self._open_anchors.pop()[6] = writer.offset + writer.length

    def _image(self, values: Values) -> None:
        if values.get("width") in ("0", "1") or ("aria-hidden" in values and self._follows_formula()):
            return
        source = (
            values.get("data-src") or values.get("data-original") or values.get("data-lazy-src") or values.get("src")
        )
        # A picture that loads late has a twin in <noscript>.
        if source and source != self._last_image and (url := self._addresses.absolute(source)):
            writer, self._last_image = self.writer, source
            writer.spans.append(
                (writer.length, writer.length, "image", url, " ".join((values.get("alt") or "").split()))
            )

    def _declare(self, tag: str, node: LexborNode) -> None:
        kind = (node.attrs.get("type") or "") if tag == "script" else ""
        if kind.startswith("math/tex"):
            self.writer.formula(node.text(), "display" in kind)
        elif tag != "script" or kind == "application/ld+json":
            self.declaring.append(node)
