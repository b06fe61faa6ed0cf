"""The one walk of a page's tree. Python's work for each node is what reading costs, so the usual cases are inline."""

import re
from collections.abc import Callable
from typing import Any
from zlib import crc32

from selectolax.lexbor import LexborNode

from focused.pages.html.addresses import Addresses
from focused.pages.html.code import counts_lines, is_gutter, language_of, read_code
from focused.pages.html.formulas import tex_of
from focused.pages.html.hints import HINTS, describe
from focused.pages.html.tables import Grid, holds_data
from focused.pages.html.writer import Setting, Writer
from focused.records.document import CERTAIN, EXCLUDED, Kind, Style

Values = dict[str, str | None]
# What to do at an element's end: nothing, a method to call, or a box's state to put back.
Ending = Callable[[], None] | tuple[Any, ...] | None

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_KINDS: dict[str, Kind] = {"dt": "term", "summary": "term", "figcaption": "caption", "caption": "caption"}
_PLAIN_BOXES = frozenset(
    "address article aside body center details dialog div dl fieldset figure footer form header hgroup hr legend main "
    "menu nav noscript p section tbody tfoot thead ul".split()
)
_SPECIAL_BOXES = frozenset([*_HEADINGS, *_KINDS, *"blockquote button dd li ol pre table td th tr".split()])
_BOXES = _PLAIN_BOXES | _SPECIAL_BOXES
_STYLES: dict[str, Style] = {"b": "strong", "strong": "strong", "em": "emphasis", "i": "emphasis", "var": "emphasis"}
_STYLES |= dict.fromkeys(["code", "kbd", "samp", "tt"], "code")
_UNREAD = frozenset("-comment audio canvas datalist input noembed noframes rp rt select source style svg template textarea video".split())
_DECLARING = frozenset(["link", "meta", "script", "title"])
_EMBEDDING = frozenset(["area", "frame", "iframe"])
_HIDDEN_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_NOT_SHOWN = re.compile(r"sr-only|screen-reader|visually-?hidden|editsection")
_PERMALINKS = frozenset(["¶", "#", "§", "🔗", "\u200b", "\uf0c1"])
_DEEPEST_NESTING = 12
_HIDDEN = HINTS["hidden"]


class Walk:
    """`pins` maps a node's `mem_id` to CERTAIN or EXCLUDED."""

    def __init__(self, root: LexborNode, addresses: Addresses, pins: dict[int, int]) -> None:
        self.writer = Writer(addresses.own)
        self.boxes: list[list[Any]] = [[0, "", 0, 0, 0, 0]]  # a Box's fields
        self.anchors: list[list[Any]] = []  # URL, node, attributes, box, block, and start and end in the page's text
        self.declaring: list[LexborNode] = []
        self.noted: list[tuple[int, LexborNode]] = []  # inline elements that may hold a date or a name, by block
        self.pinned: list[tuple[int, int, int]] = []  # a likelihood, and the range of blocks that has it
        self._addresses, self._pins = addresses, pins
        self._grid: Grid | None = None
        self._in_row, self._column = False, 0
        self._number = 0  # of the next item; 0 in a list with bullets
        self._open_anchors: list[list[Any]] = []
        self._last_image = ""
        self._run(root)
        self.boxes[0][5] = len(self.writer.blocks)

    def _run(self, root: LexborNode) -> None:
        writer, boxes, pins = self.writer, self.boxes, self._pins
        parts, blocks = writer.parts, writer.blocks
        stack: list[tuple[LexborNode, Ending]] = []
        node: LexborNode | None = root
        ending: Ending
        while True:
            if node is None:
                if not stack:
                    return
                node, ending = stack.pop()
                node = node.next
                if type(ending) is tuple:
                    if parts or writer.spans:
                        writer.flush()
                    box = boxes[writer.box]
                    box[5] = len(blocks)
                    if box[4] == box[5] and box is boxes[-1] and not (self.anchors and self.anchors[-1][3] == writer.box):
                        boxes.pop()
                    writer.box = box[0]
                    if ending:
                        self._leave(box, *ending)
                elif ending:
                    ending()  # type: ignore[operator]
                continue
            tag: Any = node.tag
            if tag == "-text":
                raw: Any = node.text_content
                if words := raw.split():
                    text = " ".join(words)
                    if parts and (gap := writer.gap or (raw[0].isspace() and " ")) and parts[-1][-1] != "\t":
                        text = gap + text
                    parts.append(text)
                    writer.length += len(text)
                    writer.gap = " " if raw[-1].isspace() else ""
                elif parts and raw and not writer.gap:
                    writer.gap = " "
                node = node.next
                continue
            pin = pins.get(node.mem_id) if pins else None
            if (tag in _BOXES or pin == CERTAIN) and not self._in_row and (tag != "button" or self._is_apart()):
                if parts or writer.spans:
                    writer.flush()
                if values := node.attributes:
                    classes = values.get("class") if tag != "body" else None  # the body's tell of one page
                    name, step, hints = describe(tag, classes, values.get("id"), values.get("role"))
                    if "hidden" in values or ("style" in values and _HIDDEN_STYLE.search(values["style"] or "")):
                        hints |= _HIDDEN
                else:
                    name, step, hints = describe(tag, None, None, None)
                above, writer.box = writer.box, len(boxes)
                boxes.append([above, name, crc32(step, boxes[above][2]), hints, len(blocks), 0])
                if tag in _PLAIN_BOXES and pin is None:
                    ending, is_read = (), True
                else:
                    ending = writer.setting, self._grid, self._number, pin
                    is_read = self._enter(tag, node, values)
                    if tag == "li" and self._number:
                        ending = (*ending[:2], self._number + 1, pin)
            elif pin == EXCLUDED:
                ending, is_read = None, self._pass_over(node)
            else:
                is_read, ending = self._inline(tag, node)
            if is_read or ending is not None:
                stack.append((node, ending))
                node = node.first_child if is_read else None
            else:
                node = node.next

    def _is_apart(self) -> bool:
        """A button that holds a heading's words is no box."""
        return self.writer.setting.kind == "paragraph"

    def _enter(self, tag: str, node: LexborNode, values: Values) -> bool:
        """Begin a box that changes what its text is. Returns whether its children are still to be read."""
        writer = self.writer
        kind, level, nesting = writer.setting
        if tag == "li":
            writer.setting = Setting("paragraph", 0, (nesting + "-")[:_DEEPEST_NESTING])
            self._number = self._number if self._number and node.parent and node.parent.tag == "ol" else 0
            writer.opening = "item", self._number
        elif tag in _HEADINGS:
            writer.setting = Setting("heading", _HEADINGS[tag], nesting)
        elif tag in _KINDS and kind != "heading":
            writer.setting = Setting(_KINDS[tag], 0, nesting)
        elif tag == "dd":
            writer.opening = "definition", 0
        elif tag == "blockquote":
            writer.setting, writer.opening = Setting(kind, level, (nesting + ">")[:_DEEPEST_NESTING]), None
        elif tag == "ol":
            start = values.get("start") or ""
            self._number = max(int(start), 1) if start.isdecimal() and len(start) < 9 else 1
        elif tag == "table":
            self._grid = Grid() if holds_data(node) else None
        elif tag == "tr" and self._grid:
            self._grid.next_row()
            writer.setting, self._in_row, self._column = Setting("row", self._grid.row, nesting), True, 0
        elif tag == "td":
            return not is_gutter(node)
        elif tag == "pre":
            self._code(node)
            return False
        return True

    def _leave(self, box: list[Any], setting: Setting, grid: Grid | None, number: int, pin: int | None) -> None:
        writer = self.writer
        if box[1].partition(".")[0] in ("li", "dd"):
            writer.opening = None
        writer.setting, self._grid, self._number, self._in_row = setting, grid, number, False
        if pin is not None:
            self.pinned.append((pin, box[4], box[5]))

    def _inline(self, tag: str, node: LexborNode) -> tuple[bool, Ending]:
        """Whether its children are to be read, and what to do after them."""
        writer = self.writer
        if tag == "a":
            return self._link(node)
        if tag == "span":
            return self._is_shown(node), None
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
        elif tag in _BOXES:
            return self._in_line(tag, node)
        elif tag == "math":
            writer.formula(tex_of(node), node.attrs.get("display") == "block")
        elif tag in _EMBEDDING:
            self._anchor(node, writer.offset + writer.length, writer.offset + writer.length)
        else:
            if tag == "time":
                self.noted.append((len(writer.blocks), node))
            return True, None
        return False, None

    def _in_line(self, tag: str, node: LexborNode) -> tuple[bool, Ending]:
        """A row is one block, whatever its cells hold."""
        writer = self.writer
        if tag in ("td", "th") and self._grid:
            column = self._grid.place(node.attributes)
            if column > self._column:
                writer.gap = ""
                writer.write("\t" * (column - self._column))
            self._column = column
            return True, None
        self._space()
        if tag == "pre":
            writer.open.append((writer.length, "code", ""))
            return True, writer.close_span
        return True, self._space

    def _space(self) -> None:
        self.writer.gap = " "

    def _is_shown(self, span: LexborNode) -> bool:
        if not (values := span.attributes):
            return True
        classes, writer = values.get("class") or "", self.writer
        if "aria-hidden" in values and self._follows_formula():
            return False
        if "style" in values and _HIDDEN_STYLE.search(values["style"] or "") and not span.css_first("math, p, div"):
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
        source = values.get("data-src") or values.get("data-original") or values.get("data-lazy-src") or values.get("src")
        # A picture that loads late has a twin in <noscript>.
        if source and source != self._last_image and (url := self._addresses.absolute(source)):
            writer, self._last_image = self.writer, source
            writer.spans.append((writer.length, writer.length, "image", url, " ".join((values.get("alt") or "").split())))

    def _declare(self, tag: str, node: LexborNode) -> None:
        kind = (node.attrs.get("type") or "") if tag == "script" else ""
        if kind.startswith("math/tex"):
            self.writer.formula(node.text(), "display" in kind)
        elif tag != "script" or kind == "application/ld+json":
            self.declaring.append(node)

    def _code(self, pre: LexborNode) -> None:
        text, links = read_code(pre)
        if text and not counts_lines(pre, text):
            offset = self.writer.offset
            for link, start, end in links:
                self._anchor(link, offset + start, offset + min(end, len(text)))
            self.writer.code(text, language_of(pre), sum(end - start for _, start, end in links))
