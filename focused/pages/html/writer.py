"""Running text, gathered into blocks with its white space folded as a browser folds it."""

from typing import Any, NamedTuple

from focused.pages.html.formulas import find_formulas
from focused.records.document import Kind, Span, Style


class Setting(NamedTuple):
    """What the elements around a piece of text make of it."""

    kind: Kind = "paragraph"
    level: int = 0
    nesting: str = ""


class Writer:
    """The walk appends to `parts` and `length` itself where it is in a hurry."""

    __slots__ = (
        "blocks", "box", "gap", "length", "offset", "open", "opening", "own_url", "parts", "setting", "spans",
    )  # fmt: skip

    def __init__(self, own_url: str) -> None:
        self.blocks: list[tuple[Any, ...]] = []  # a Block's fields but the last
        self.own_url = own_url
        self.offset = 0  # of the present block in the page's text, in which a space follows each block
        self.setting = Setting()
        self.opening: tuple[Kind, int] | None = None  # an item or a definition that has no block yet, and its level
        self.box = 0
        self.parts: list[str] = []
        self.length = 0
        self.gap = ""  # white space that is written only if more text follows
        self.spans: list[Span] = []
        self.open: list[tuple[int, Style, str]] = []

    def write(self, text: str) -> None:
        if self.gap and self.length and self.parts[-1][-1] != "\t":
            text = self.gap + text
        self.parts.append(text)
        self.length += len(text)
        self.gap = ""

    def close_span(self) -> None:
        start, style, url = self.open.pop()
        if start < self.length or (style == "link" and self.spans):
            self.spans.append((start, self.length, style, url, ""))

    def formula(self, tex: str, is_display: bool) -> None:
        if tex := " ".join(tex.split()):
            start = self.length
            self.write(f"$${tex}$$" if is_display else f"${tex}$")
            self.spans.append((start, self.length, "tex", "", ""))

    def flush(self) -> None:
        """End the block. Spans that are still open go on in the next."""
        text, spans = "".join(self.parts), self.spans
        kind, level, nesting = self.setting
        if self.open:
            spans += [(start, self.length, style, url, "") for start, style, url in reversed(self.open)]
            self.open = [(0, style, url) for _, style, url in self.open]
        if "$" in text or "\\" in text:
            spans = find_formulas(text, spans)
            if text.startswith(("$$", "\\[")) and (0, len(text), "tex", "", "") in spans and kind != "row":
                kind, text, spans = "formula", text[2:-2].strip(), []
        linked = self_linked = 0
        for start, end, style, url, _ in spans:
            if style == "link":
                if url.partition("#")[0] == self.own_url:
                    self_linked += end - start
                else:
                    linked += end - start
        if self.opening and text and kind == "paragraph":
            (kind, level), self.opening = self.opening, None
        elif not text or (kind == "row" and text.isspace()):
            kind, text = ("image", "") if kind != "row" else (kind, text)
        elif kind == "paragraph" and nesting[-1:] == ">":
            kind = "quote"
        if text or any(span[2] == "image" for span in spans):
            self.blocks.append((kind, text, tuple(spans), level, nesting, "", self.box, linked, self_linked))
            self.offset += len(text) + 1
        self.parts.clear()
        self.spans, self.length, self.gap = [], 0, ""

    def code(self, text: str, language: str, linked: int) -> None:
        self.blocks.append(("code", text, (), 0, self.setting.nesting, language, self.box, linked, 0))
        self.offset += len(text) + 1
