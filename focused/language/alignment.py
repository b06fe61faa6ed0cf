"""Lining up two sequences, and showing by word how two texts differ."""

import re
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import Literal, NamedTuple

from focused.language.chinese import cutter
from focused.language.folding import HAN, HAS_HAN

# difflib's cost is quadratic. Past the first product it passes over common items, and past the second it gives up.
_EXACT, _MOST = 250_000, 100_000_000
_WORD = re.compile(rf"[{HAN}]+|\d+(?:[.,:]\d+)+|[^\W{HAN}]+|\s+|.", re.DOTALL)


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[range, range]]:
    """The stretches of each that the other lacks, in order."""
    start = len([*takewhile(bool, map(eq, old, new))])
    end = len([*takewhile(bool, map(eq, reversed(old[start:]), reversed(new[start:])))])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if (size := len(old) * len(new)) > _MOST:
        yield range(start, start + len(old)), range(start, start + len(new))
        return
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=size > _EXACT).get_opcodes():
        if tag != "equal":
            yield range(start + a, start + b), range(start + c, start + d)


def word_diff(old: str, new: str) -> list[Piece]:
    if not (old and new):
        return [Piece("added", new) if new else Piece("removed", old)]
    before, after = _words(old), _words(new)
    joined: list[tuple[range, range]] = []
    for gone, come in gaps(before, after):
        if joined and "".join(before[joined[-1][0].stop : gone.start]).isspace():  # a phrase is one change
            first = joined.pop()
            gone, come = range(first[0].start, gone.stop), range(first[1].start, come.stop)
        joined.append((gone, come))
    pieces, done = [], 0
    for gone, come in joined:
        pieces.append(Piece("same", "".join(before[done : gone.start])))
        pieces.append(Piece("removed", "".join(before[gone.start : gone.stop])))
        pieces.append(Piece("added", "".join(after[come.start : come.stop])))
        done = gone.stop
    return [each for each in (*pieces, Piece("same", "".join(before[done:]))) if each.text]


def shortened(pieces: Sequence[Piece], context: int, longest: int) -> list[Piece]:
    """With this many characters beside each change, and of each change."""

    def cut(at: int, piece: Piece) -> str:
        head, tail = (context * (at > 0), context * (at < len(pieces) - 1)) if piece.kind == "same" else (longest, 0)
        text = piece.text
        if len(text) <= head + tail + 1:
            return text
        start, end = text[:head], text[len(text) - tail :]
        return f"{re.sub(r' [A-Za-z]{1,20}$', ' ', start)}…{re.sub(r'^[A-Za-z]{1,20} ', ' ', end)}"

    return [piece._replace(text=cut(at, piece)) for at, piece in enumerate(pieces)]


def in_brackets(pieces: Sequence[Piece]) -> str:
    """As wdiff and git write it."""
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    return "".join(marks[kind].format(text) for kind, text in pieces)


def _words(text: str) -> list[str]:
    runs = _WORD.findall(text)
    return [word for run in runs for word in (cutter(frozenset())(run) if HAS_HAN.match(run) else (run,))]
