"""Gathers a document's blocks, up to the limits."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from time import process_time
from typing import Any, NamedTuple

from focused.pages.limits import MAX_CHARACTERS, MAX_SECONDS
from focused.records.document import Block, Kind, Span, Style
from focused.records.urls import resolve

_SPACE = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufffe\uffff]")


class Run(NamedTuple):
    text: str
    style: Style | None = None
    target: str = ""  # of its link, as written


class Full(Exception):
    """A limit is reached. What was written stays."""


class Writer:
    def __init__(self, url: str) -> None:
        self.blocks: list[Block] = []
        self.title = ""  # if the document marks a paragraph as that
        self._url, self._room = url, MAX_CHARACTERS
        self._deadline = process_time() + MAX_SECONDS / 2  # in time to hand over what there is
        self._rows = 0

    def add(self, kind: Kind, runs: Iterable[Run], **fields: Any) -> str:
        """Return its text."""
        text, spans = self._line(runs, 0, "\n" if kind == "paragraph" else " ")
        if len(spans) == 1 and spans[0][:3] == (0, len(text), "tex") and kind == "paragraph":
            self._add(Block("formula", text[1:-1]))
        elif text:
            spans = [span for span in spans if kind != "heading" or span[2] not in ("strong", "emphasis")]
            self._add(Block(kind, text, tuple(spans), **fields))
        self.check()
        return text

    def add_code(self, line: str) -> None:
        """Word has a paragraph for each line."""
        if self.blocks and self.blocks[-1].kind == "code":
            self._room += len(self.blocks[-1].text)
            line = f"{self.blocks.pop().text}\n{line}"
        if line.strip():
            self._add(Block("code", line))
        self.check()

    def start_table(self) -> None:
        self._rows = 0

    def add_row(self, cells: Sequence[Iterable[Run]]) -> None:
        texts, spans, place = [], [], 0
        for cell in cells:
            text, own = self._line(cell, place, " ") if cell else ("", [])
            texts.append(text)
            spans += own
            place += len(text) + 1
        if any(texts):
            self._add(Block("row", "\t".join(texts).rstrip("\t"), tuple(spans), self._rows))
            self._rows += 1
        self.check()

    def check(self) -> None:
        if self._room < 0 or process_time() > self._deadline:
            raise Full

    def _add(self, block: Block) -> None:
        room, self._room = self._room, self._room - len(block.text)
        if self._room < 0:
            block = block._replace(text=block.text[:room], spans=tuple(each for each in block.spans if each[1] <= room))
        self.blocks.append(block._replace(linked=sum(span[1] - span[0] for span in block.spans if span[2] == "link")))

    def _line(self, runs: Iterable[Run], place: int, line_break: str) -> tuple[str, list[Span]]:
        """Programs split a phrase into runs at will, so those that look the same are joined."""
        line, spans = "", list[Span]()
        for target, linked in groupby(runs, lambda run: run.target):
            link_start = len(line)
            for style, alike in groupby(linked, lambda run: run.style):
                text = _NOT_TEXT.sub("", "".join([run.text for run in alike])).replace("\n", line_break)
                start, text = len(line), _SPACE.sub(" ", text)
                line += text if line[-1:].strip() else text.lstrip()
                if style and text.strip():
                    spans.append((start, len(line), style, "", ""))
            if target and len(line) > link_start and (url := resolve(target, self._url)):
                spans.append((link_start, len(line), "link", url, ""))
        line = line.rstrip()
        return line, [
            (place + start, place + min(end, len(line)), style, url, "")
            for start, end, style, url, _ in spans
            if start < len(line)
        ]
