"""What a text is about, in a few words and in a few sentences, and its language."""

import re
from collections import Counter
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from math import log1p
from pathlib import Path
from statistics import median

from focused.language.folding import HAN, HAS_HAN
from focused.language.segmenter import Segmenter

_READ = 20_000  # characters: a long text has shown its subject by then
_KEYWORDS, _TITLE_WEIGHT = 10, 2
_SUMMARY_WIDTH, _LEAST_WIDTH, _SENTENCE_WIDTH = 320, 60, 30  # a Chinese character counts for two
_SENTENCE_BREAK = re.compile(r"(?<=[。！？])(?![”’」』）])|(?<=[。！？][”’」』）])|(?<=\w{3}[.!?])\s+(?=[A-Z“\"])")
_SENTENCE_END = re.compile(r"[.!?。！？][”’」』）)\"']?(\[\d+\])*$")
_KANA, _HANGUL = re.compile("[\u3040-\u30ff]"), re.compile("[\uac00-\ud7af]")
_ONLY_ENGLISH = frozenset(["the", "and", "that", "this", "with", "which", "from", "can", "not", "if", "it", "be"])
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
    detected = "unknown" if len(words) < (30 if code else 5) else str(detect_fast(text)[0])
    return detected if detected != "unknown" else code[0] if code else None


def keywords(title: str, text: str) -> list[str]:
    """Frequent words that are rare elsewhere, and English pairs that mostly stand together."""
    segmenter = _segmenter()
    counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for clause in re.split(r"[^\w '’-]+", text[:_READ]):
        words = [(word, _telling_term(word)) for word in segmenter.words(clause)]
        pairs = [pair for pair in pairwise(words) if not HAS_HAN.search(pair[0][0] + pair[1][0])]
        for group in [*((word,) for word in words), *pairs]:
            if all(terms := tuple(term for _, term in group)):
                counts[terms] += 1
                spellings.setdefault(terms, Counter())[" ".join(word for word, _ in group)] += 1
    in_title = set(segmenter.terms(title))
    weights = {
        terms: log1p(count)
        * len(terms) ** 0.5
        * max(map(_rarity, terms))
        * (_TITLE_WEIGHT if in_title & {*terms} else 1)
        for terms, count in counts.items()
        if len(terms) == 1 or (count > 1 and 2 * count > max(counts[(term,)] for term in terms))
    }
    chosen: list[tuple[str, ...]] = []
    for terms in sorted(weights, key=lambda terms: -weights[terms]):
        if len(chosen) < _KEYWORDS and not any({*terms} & {*other} for other in chosen):
            chosen.append(terms)
    return [spellings[terms].most_common(1)[0][0] for terms in chosen]


def summary(text: str, description: str | None = None) -> str:
    """The page's own description, if it is prose about this text and not the whole site; else the first sentences."""
    text = text[:_READ]
    if description and _SENTENCE_END.search(description) and not description.endswith("..."):
        terms = set(_segmenter().terms(description))
        foreign = terms - set(_segmenter().terms(text))
        if _LEAST_WIDTH <= _width(description) <= _SUMMARY_WIDTH and len(foreign) < len(terms) / 3:
            return description
    prose = [line for line in map(str.strip, text.splitlines()) if _SENTENCE_END.search(line)]
    prose = [line for line in prose if _width(line) >= _SENTENCE_WIDTH] or [" ".join(text.split())]
    lead = ""
    for sentence in filter(None, (each.strip() for line in prose for each in _SENTENCE_BREAK.split(line))):
        if _width(lead) >= _LEAST_WIDTH and _width(lead + sentence) > _SUMMARY_WIDTH:
            break
        lead += sentence if not lead or lead[-1] in "。！？」』）" else f" {sentence}"
    return lead if len(lead) <= _SUMMARY_WIDTH else f"{lead[: _SUMMARY_WIDTH - 1].rstrip()}…"


def _width(text: str) -> int:
    return len(text) + len(HAS_HAN.findall(text))


def _telling_term(word: str) -> str:
    too_short = len(word) < (2 if HAS_HAN.match(word) else 3)
    return "" if too_short or word[0].isdigit() or word in _EVERYDAY_WORDS else _segmenter().term(word)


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
