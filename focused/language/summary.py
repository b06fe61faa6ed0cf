"""What a text is about, in a few words and in a few sentences, and its language."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import chain, filterfalse, pairwise
from math import log1p
from pathlib import Path
from statistics import median

from focused.language.folding import HAN, HAS_HAN
from focused.language.segmenter import Segmenter

_READ = 20_000  # characters: a long text has shown its subject by then
_KEYWORDS, _TITLE_WEIGHT, _READ_FOR_KEYWORDS, _SPELLINGS_READ = 10, 2, 6000, 5
_CLAUSE_END = re.compile(r"[^\w '’-]+")
_CLAUSE_ENDS = bytes(10 if code < 128 and _CLAUSE_END.match(chr(code)) else code for code in range(256))
_SUMMARY_WIDTH, _LEAST_WIDTH, _SENTENCE_WIDTH = 320, 60, 30  # a Chinese character counts for two
_SENTENCE_BREAK = re.compile(r"(?<=[。！？])(?![”’」』）])|(?<=[。！？][”’」』）])|(?<=\w{3}[.!?])\s+(?=[A-Z“\"])")
_SENTENCE_END = re.compile(r"[.!?。！？][”’」』）)\"']?(\[\d+\])*$")
_ENDING = 40  # characters: a full stop, and the marks of footnotes after it
_KANA, _HANGUL = re.compile("[\u3040-\u30ff]"), re.compile("[\uac00-\ud7af]")
_ONLY_ENGLISH = frozenset(["the", "and", "that", "this", "with", "which", "from", "can", "not", "if", "it", "be"])
_SMALL_WORD, _SMALL_SHARE = re.compile(r" [a-z]{2,3}(?= )"), 0.15
_NEAR = 1.07  # names and code are about as far from any language, so a narrow lead tells nothing
_LEAST_ENGLISH, _ENGLISH_SHARE = 3, 0.06
_EVERYDAY = """
according across actually almost already always around back became become best better called came come day days didn
different doesn don even ever every first found get gets getting give go going good got great include included
including instead isn know known last later least less like look lot made make makes making need never new next one
people really right said say says second see seen several something still take thing things think three time times
today told two use used using usually want wasn way week well went year years
"""
_EVERYDAY_WORDS = frozenset(_EVERYDAY.split())


def language(text: str, declared: str | None = None) -> str | None:
    """An ISO 639-1 code. Templates often declare the wrong one, so that counts only where the text cannot tell."""
    from resiliparse.parse.lang import detect_fast

    text = text[:_READ]
    han, kana, hangul = (len(script.findall(text)) for script in (HAS_HAN, _KANA, _HANGUL))
    if han + kana + hangul > len(re.findall(rf"[^\W\d_{HAN}]{{2,}}", text)) / 2:
        return "ko" if hangul > han + kana else "ja" if kana > han / 5 else "zh"
    # Among technical terms, the detector's letter sequences mislead. These words do not.
    words = text.lower().split()
    if sum(word in _ONLY_ENGLISH for word in words) >= max(_LEAST_ENGLISH, _ENGLISH_SHARE * len(words)):
        return "en"
    code = re.match(r"[a-z]{2}\b", (declared or "").strip().lower().replace("_", "-"))
    if len(words) < (30 if code else 5):
        return code[0] if code else None
    expected, (detected, distance) = code[0] if code else "en", detect_fast(text)
    if detected == "unknown":
        return code[0] if code else None
    is_prose = len(_SMALL_WORD.findall(text)) >= _SMALL_SHARE * len(words)
    is_near = not is_prose and 0 < detect_fast(text, langs=[expected])[1] <= _NEAR * distance
    return expected if is_near and (code or text.replace("\xa0", " ").isascii()) else str(detected)


def keywords(title: str, text: str) -> list[str]:
    """Frequent words that are rare elsewhere, and English pairs that mostly stand together."""
    words = _words(text[:_READ_FOR_KEYWORDS])
    terms, in_title = list(map(_telling_term, words)), set(map(_telling_term, _words(title)))
    counts = Counter(filter(None, terms))
    weights: dict[tuple[str, ...], float] = {(term,): log1p(count) * _rarity(term) for term, count in counts.items()}
    for pair, count in Counter(pairwise(terms)).items():
        is_usual = count > 1 and all(pair) and 2 * count > max(counts[pair[0]], counts[pair[1]])
        if is_usual and not HAS_HAN.search(pair[0] + pair[1]):
            weights[pair] = log1p(count) * 2**0.5 * max(map(_rarity, pair))
    for group in filterfalse(in_title.isdisjoint, weights):
        weights[group] *= _TITLE_WEIGHT
    chosen: list[str] = []
    taken: set[str] = set()
    for group in sorted(weights, key=weights.__getitem__, reverse=True):
        if taken.isdisjoint(group):
            taken.update(group)
            chosen.append(_usual_spelling(group, words, terms))
            if len(chosen) == _KEYWORDS:
                break
    return chosen


def _words(text: str) -> list[str]:
    """A digit, which is no telling word, stands for each end of a clause."""
    chunks = text.encode(errors="replace").translate(_CLAUSE_ENDS).replace(b"\n", b" 0 ").split()
    return list(chain.from_iterable(map(_words_of_chunk, chunks)))


@lru_cache(1 << 16)
def _words_of_chunk(chunk: bytes) -> list[str]:
    return _segmenter().words(_CLAUSE_END.sub(" 0 ", chunk.decode()))


def _usual_spelling(group: tuple[str, ...], words: list[str], terms: list[str]) -> str:
    spellings, at = Counter[str](), -1
    with suppress(ValueError):
        while spellings.total() < _SPELLINGS_READ:
            at = terms.index(group[0], at + 1)
            if tuple(terms[at : at + len(group)]) == group:
                spellings[" ".join(words[at : at + len(group)])] += 1
    return max(spellings, key=spellings.__getitem__)


def summary(text: str, description: str | None = None) -> str:
    """The page's own description, if it is prose about this text and not the whole site; else the first sentences."""
    text = text[:_READ]
    if description and _is_own_summary(description, text):
        return description
    lines: Iterator[str] = map(str.strip, text.splitlines())
    prose = (line for line in lines if _SENTENCE_END.search(line[-_ENDING:]) and _width(line) >= _SENTENCE_WIDTH)
    lines = chain([next(prose, None) or " ".join(text.split())], prose)
    lead = ""
    for sentence in filter(None, (each.strip() for line in lines for each in _SENTENCE_BREAK.split(line))):
        if _width(lead) >= _LEAST_WIDTH and _width(lead + sentence) > _SUMMARY_WIDTH:
            break
        lead += sentence if not lead or lead[-1] in "。！？」』）" else f" {sentence}"
    return lead if len(lead) <= _SUMMARY_WIDTH else f"{lead[: _SUMMARY_WIDTH - 1].rstrip()}…"


def _is_own_summary(description: str, text: str) -> bool:
    is_prose = _SENTENCE_END.search(description) and not description.endswith("...")
    if not is_prose or not _LEAST_WIDTH <= _width(description) <= _SUMMARY_WIDTH:
        return False
    terms = set(_segmenter().ids(description).tolist())
    return len(terms.difference(_segmenter().ids(text).tolist())) < len(terms) / 3


def _width(text: str) -> int:
    return len(text) + len(HAS_HAN.findall(text))


@lru_cache(1 << 16)
def _telling_term(word: str) -> str:
    too_short = len(word) < (2 if HAS_HAN.match(word) else 3)
    return "" if too_short or word[0].isdigit() or word in _EVERYDAY_WORDS else _segmenter().term(word)


@lru_cache(1 << 16)
def _rarity(term: str) -> float:
    """jieba's IDF for Chinese. Elsewhere length stands in for it, on the same scale: common words are short."""
    if not HAS_HAN.match(term):
        return 4 + min(len(term), 8) / 2
    table, usual = _chinese_idf()
    return table.get(term, usual)


@cache
def _chinese_idf() -> tuple[dict[str, float], float]:
    # The table alone: importing jieba.analyse takes seconds, and sets up jieba's global dictionary.
    package = find_spec("jieba")
    assert package and package.origin, "jieba is a dependency"
    cells = (Path(package.origin).parent / "analyse" / "idf.txt").read_text(encoding="utf-8").split()
    table = dict(zip(cells[::2], map(float, cells[1::2]), strict=True))
    return table, median(table.values())


@cache
def _segmenter() -> Segmenter:
    return Segmenter()
