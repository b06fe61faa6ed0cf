"""Text without markup as blocks. Lines that were wrapped at the margin become one paragraph again."""

import re

from focused.language.folding import HAN, HAS_HAN
from focused.records.document import Block

_NARROWEST, _WIDEST = 30, 160  # of a margin; longer lines are whole paragraphs
_FULL = 0.75  # of the margin
_SAMPLE = 2000  # lines
_BULLET = re.compile(r"[-*•·▪◦] +(?=\S)")
_NUMBERED = re.compile(r"\(?\w{1,2}[.)] |[(（]?[\d一二三四五六七八九十]{1,3}[、）]|第.{1,5}[章节条]")
_UNFINISHED = re.compile(rf"(?:[^\W\d_]{{2}}|[,，、]|[{HAN}])$")
_UNSPACED = re.compile(rf"[{HAN}\u3000-\u30ff\uff00-\uffef]")


def read_paragraphs(text: str) -> list[Block]:
    lines = [line.strip() for line in text.split("\n")]
    widths = sorted(map(_width, filter(None, lines[:_SAMPLE])))
    margin = widths[len(widths) * 9 // 10] if widths else 0
    runs: list[list[str]] = []
    for last, line in zip(["", *lines], lines, strict=False):
        if line and _NARROWEST <= margin <= _WIDEST and _width(last) >= _FULL * margin and _goes_on(last, line):
            runs[-1].append(line if _UNSPACED.match(last[-1]) and _UNSPACED.match(line) else f" {line}")
        elif line:
            runs.append([line])
    return [_block("".join(run)) for run in runs]


def _goes_on(last: str, line: str) -> bool:
    if _BULLET.match(line) or _NUMBERED.match(line) or "\t" in line:
        return False
    return line[0].islower() or (line[0].isalpha() and bool(_UNFINISHED.search(last[-2:])))


def _block(text: str) -> Block:
    bullet = _BULLET.match(text)
    return Block("item", text[bullet.end() :], nesting="-") if bullet else Block("paragraph", text)


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(HAS_HAN.findall(line))
