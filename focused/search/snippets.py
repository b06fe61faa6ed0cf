"""The passage of a page that shows why it was found."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from focused.language.folding import HAN, HAS_HAN, fold
from focused.search.tokens import LETTER, WORD, pieces, stem

Span = tuple[int, int]

_WIDTH, _CHINESE_WIDTH = 220, 110
_MAX_MATCHES = 200
# Apart from the patterns made for each page, since a class with the Chinese ranges takes milliseconds to compile.
_INSIDE_WORD = re.compile(f"(?<={LETTER}){LETTER}")
_UNUSUAL = re.compile(f"[^\\x00-\\x7f{HAN}]")


def find(text: str, phrases: Sequence[str]) -> list[tuple[int, int, int]]:
    """Where the phrases stand in the text: start, end, and which of them it is."""
    folded = fold(_UNUSUAL.sub(lambda match: _one_character(match[0]), text))
    parts = [pieces(phrase) for phrase in phrases]
    spellings = _spellings(folded, {stem(piece) for each in parts for piece in each if not HAS_HAN.match(piece)})

    def pattern(piece: str) -> str:
        if HAS_HAN.match(piece):
            return " *".join(piece.replace(" ", ""))
        return f"(?:{'|'.join(map(re.escape, spellings[stem(piece)])) or '(?!)'})"

    matches = []
    for which, each in enumerate(parts):
        spans = (match.span() for match in re.finditer(r"[\W_]*".join(map(pattern, each)), folded)) if each else ()
        whole = (span for span in spans if not any(_INSIDE_WORD.match(folded, edge) for edge in span))
        matches += [(start, end, which) for start, end in islice(whole, _MAX_MATCHES)]
    return sorted(matches)


def _spellings(folded: str, stems: set[str]) -> dict[str, list[str]]:
    """The text's words that have each stem, longest first."""
    chunks = set(folded.split()) if stems else set()
    # Stemming every word would be most of a search's cost, and it changes only a word's end and its accents.
    likely = {chunk for each in stems for start in [each[:-2] or each[:1]] for chunk in chunks if start in chunk}
    words = set(WORD.findall(" ".join(likely | {chunk for chunk in chunks if not chunk.isascii()})))
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return {each: [word for word in longest_first if stem(word) == each] for each in stems}


def highlights(text: str, phrases: Sequence[str]) -> list[Span]:
    return _merged([(start, end) for start, end, _ in find(text, phrases)])


def snippet(text: str, phrases: Sequence[str] = ()) -> tuple[str, list[Span]]:
    """The first passage with the most of the phrases, and their places in it."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    width = _CHINESE_WIDTH if len(HAS_HAN.findall(text[:200])) > len(text[:200]) / 3 else _WIDTH
    matches, lead = find(text, phrases) if phrases else [], width // 4
    starts = [match[0] for match in matches]

    def variety(first: int) -> int:
        return len({match[2] for match in matches[first : bisect_right(starts, starts[first] + width - 2 * lead)]})

    anchor = starts[max(range(len(matches)), key=variety)] if matches else 0
    start = max(min(anchor - lead, len(text) - width), 0)
    if start and (space := text.find(" ", start, min(anchor, start + 20))) >= 0:
        start = space + 1
    end = min(start + width, len(text))
    if end < len(text) and (space := text.rfind(" ", end - 20, end)) >= 0:
        end = space
    opening, closing = "…" if start else "", "…" if end < len(text) else ""
    shift = len(opening) - start
    spans = [(first + shift, min(last, end) + shift) for first, last, _ in matches if start <= first < end]
    return opening + text[start:end] + closing, _merged(spans)


@lru_cache(maxsize=4096)
def _one_character(character: str) -> str:
    """Folding must not move the text: what would grow, or join its neighbour, becomes a space."""
    return character if len(fold(character)) == 1 and not unicodedata.combining(character) else " "


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
