"""The one walk of a page's tree. Python's work for each node is what reading costs, so the usual cases are inline."""

from typing import Any
from zlib import crc32

from selectolax.lexbor import LexborNode

from focused.pages.html.addresses import Addresses
from focused.pages.html.code import counts_lines, is_gutter, language_of, read_code
from focused.pages.html.hints import HINTS, describe
from focused.pages.html.inline import HIDDEN_STYLE, Ending, Inline, Values
from focused.pages.html.tables import Grid, holds_data
from focused.pages.html.writer import Setting
from focused.records.document import CERTAIN, EXCLUDED, Kind

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_KINDS: dict[str, Kind] = {"dt": "term", "summary": "term", "figcaption": "caption", "caption": "caption"}
_SPECIAL_BOXES = frozenset([*_HEADINGS, *_KINDS, "blockquote", "button", "dd", "li", "ol", "pre", "table", "td", "tr"])
_PLAIN_BOXES = frozenset([
    "address", "article", "aside", "body", "center", "details", "dialog", "div", "dl", "fieldset", "figure", "footer",
    "form", "header", "hgroup", "hr", "legend", "main", "menu", "nav", "noscript", "p", "section", "tbody", "tfoot",
    "th", "thead", "ul",
])  # fmt: skip
_BOXES = _PLAIN_BOXES | _SPECIAL_BOXES
_DEEPEST_NESTING = 12
_HIDDEN = HINTS["hidden"]


class Walk(Inline):
    """`pins` maps a node's `mem_id` to CERTAIN or EXCLUDED."""

    def __init__(self, root: LexborNode, addresses: Addresses, pins: dict[int, int]) -> None:
        super().__init__(addresses)
        self.boxes: list[list[Any]] = [[0, "", 0, 0, 0, 0]]  # a Box's fields
        self.pinned: list[tuple[int, int, int]] = []  # a likelihood, and the range of blocks that has it
        self._pins = pins
        self._grid: Grid | None = None
        self._in_row, self._column = False, 0
        self._number = 0  # of the next item; 0 in a list with bullets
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
                    if (
                        box[4] == box[5]
                        and box is boxes[-1]
                        and not (self.anchors and self.anchors[-1][3] == writer.box)
                    ):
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
                if text := raw.strip():
                    if "  " in text or not text.isprintable():
                        text = " ".join(text.split())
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
            if tag == "span" and pin is None:
                values = node.attributes
                if (child := node.first_child) is not None and (not values or self._is_shown(node, values)):
                    stack.append((node, None))
                    node = child
                else:
                    node = node.next
                continue
            if (tag in _BOXES or pin == CERTAIN) and not self._in_row and (tag != "button" or self._is_apart()):
                if parts or writer.spans:
                    writer.flush()
                if values := node.attributes:
                    classes = values.get("class") if tag != "body" else None  # the body's tell of one page
                    name, step, hints = describe(
                        tag, classes, values.get("id"), values.get("role") or values.get("itemprop")
                    )
                    if "hidden" in values or ("style" in values and HIDDEN_STYLE.search(values["style"] or "")):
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
            elif tag in _BOXES:
                is_read, ending = self._in_line(tag, node)
            else:
                is_read, ending = self._inline(tag, node)
            if is_read or ending is not None:
                stack.append((node, ending))
                node = node.first_child if is_read else None
            else:
                node = node.next

    def _has_pinned_part(self, table: LexborNode) -> bool:
        return bool(self._pins) and any(self._pins.get(node.mem_id) == CERTAIN for node in table.css("tr *"))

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
            self._grid = Grid() if holds_data(node) and not self._has_pinned_part(node) else None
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
        if writer.opening and box[1].partition(".")[0] in ("li", "dd"):
            writer.opening = None
        writer.setting, self._grid, self._number, self._in_row = setting, grid, number, False
        if pin is not None:
            self.pinned.append((pin, box[4], box[5]))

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

    def _code(self, pre: LexborNode) -> None:
        text, links = read_code(pre)
        if text and not counts_lines(pre, text):
            offset = self.writer.offset
            for link, start, end in links:
                self._anchor(link, offset + start, offset + min(end, len(text)))
            self.writer.code(text, language_of(pre), sum(end - start for _, start, end in links))
