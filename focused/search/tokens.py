"""The tokens of the index.

Chinese is not cut into words here. Each character is a token, and so is each pair of neighbours: 候鸟 is 候, 候鸟, 鸟.
Any word is then found inside any longer one, wherever a segmenter would have cut.
"""

import re
from functools import lru_cache

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from focused.language.folding import HAN, HAS_HAN, fold

LETTER = rf"[^\W_{HAN}]"
WORD = re.compile(rf"{LETTER}+(?:\+\+|#(?!\w))?")  # C++ and C# are not C
HAN_RUN = re.compile(f"[{HAN}]+(?: +[{HAN}]+)*")
_PIECE = re.compile(f"{WORD.pattern}|{HAN_RUN.pattern}")

ANALYZER = (
    TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()
)


def pieces(text: str) -> list[str]:
    """The folded words and runs of Chinese."""
    return _PIECE.findall(fold(text))


def spaced(text: str) -> str:
    """The text as ANALYZER takes it."""
    return " ".join(
        piece if piece.isascii() or not HAS_HAN.match(piece) else _with_pairs(piece) for piece in pieces(text)
    )


def tokens(text: str) -> list[str]:
    return ANALYZER.analyze(spaced(text))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return "".join(ANALYZER.analyze(word))


def _with_pairs(run: str) -> str:
    run = run.replace(" ", "")
    return " ".join([*(f"{first} {first}{second}" for first, second in zip(run, run[1:], strict=False)), run[-1]])  # noqa: RUF007
