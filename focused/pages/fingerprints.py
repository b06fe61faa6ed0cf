"""Telling whether a page is a copy of another."""

import re
from collections import Counter
from hashlib import blake2b
from itertools import accumulate
from urllib.parse import unquote

from focused.language.folding import HAN
from focused.pages.html.hints import HINTS
from focused.records.document import CERTAIN, EXCLUDED, LIKELY, plain_text
from focused.records.page import Page

_FURNITURE = sum(HINTS[name] for name in ("nav", "aside", "footer", "advert", "related", "dialog"))
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_NUMERIC_DAY = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}"
_DAY = rf"(?:{_NUMERIC_DAY}|\d\d? {_MONTH},? \d{{4}}|{_MONTH} \d\d?,? \d{{4}})"
DATE = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?{_DAY}"
CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d:?\d\d))?"
_CUE = r"(?:updated|generated|rendered|retrieved|served|today(?: is)?|as of|time|更新(?:于|时间)?|时间|今天是?)"
# A date or an hour in a sentence may be the news itself, so only those that look like stamps are left out.
_STAMP = re.compile(
    rf"{DATE}(?:[ t,]{{1,2}}| at ){CLOCK}|\d\d?:\d\d:\d\d(?:\.\d{{1,9}})?|^{DATE}$"
    rf"|{_CUE}(?: on| at| in)?[:： ]{{0,2}}"
    rf"(?:{DATE}(?:(?:[ t,]{{1,2}}| at ){CLOCK})?|{CLOCK}|[\d.]{{1,20}} ?(?:ms|s|seconds)\b)"
    r"|\b\d{1,4} (?:second|minute|hour|day|week|month)s? ago|\d{1,4} ?(?:秒|分钟|小时|天)前"
    r"|\b\d[\d,]{0,12} (?:views|visitors)|(?:阅读|浏览)(?:量|次数)?[:： ]{0,2}\d{1,12}",
    re.IGNORECASE | re.MULTILINE,
)
_PRICE = re.compile(r"[$€£¥￥]\s?\d[\d.,]{0,15}|(?<![\d.,])\d[\d.,]{0,15}\s?(?:[元€]|USD|EUR|GBP|CNY)")
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_TOKEN = re.compile(rf"\d+(?:[.,:]\d+)+|{_WORD.pattern}")
_ANY_DATE = re.compile(rf"{DATE}|\d{{4}}年|\d\d?月(?:\d\d?日)?|\b{_MONTH} \d\d?\b", re.IGNORECASE)
_COMPARED = 100_000  # characters
_SHORTEST_ID = 8  # a page may print the session id from its URL
_TABLE_FIGURES = 3  # fewer may be counters
_TRIFLE = 0.02  # of a page's words
_SAME_LINES = 0.75
_WHOLE_ARTICLE = 1000  # characters
_SAME_READING = 0.8
_TITLE_PARTS = re.compile(r"\s[|–—·-]\s|[|｜]")


def title_key(title: str) -> int:
    """Of the title's first part: a mirror adds its own name after it."""
    return digest_of(_TITLE_PARTS.split(title.casefold())[0].strip())


def digest_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "big", signed=True)


def tokens_of(text: str) -> list[str]:
    """Words, Chinese characters, and whole figures such as 1,024.5."""
    return _TOKEN.findall(text.casefold())


def without_dates(text: str) -> str:
    return _ANY_DATE.sub(" ", _STAMP.sub(" ", text))


def has_price(text: str) -> bool:
    return _PRICE.search(text) is not None


def share_kept(old: str, new: str, run: int = 3) -> float:
    """The share of the old text's runs of words that the new one has."""
    before, after = (_runs(tokens_of(text[:_COMPARED]), run) for text in (old, new))
    return len(before & after) / len(before) if before else 0.0


def say_different_things(first: Page, second: Page) -> bool:
    """For pages of one site, whose template may outweigh all else: each has lines of its own, with other content."""
    given = set(tokens_of(unquote(f"{first.url} {second.url}")))
    given = {token for token in given if len(token) >= _SHORTEST_ID}
    ours, theirs = (_content_lines(page, given) for page in (first, second))
    only_ours, only_theirs = (
        [token for line, tokens in own.items() if line not in other for token in tokens]
        for own, other in ((ours, theirs), (theirs, ours))
    )
    if not (only_ours and only_theirs):
        return False
    figures = [Counter(token for token in tokens if token[0].isdigit()) for tokens in (only_ours, only_theirs)]
    if (other_figures := min((figures[0] - figures[1]).total(), (figures[1] - figures[0]).total())) >= _TABLE_FIGURES:
        return True
    if len(only_ours) < _TRIFLE * sum(map(len, ours.values())):
        return False
    runs = _runs(only_ours, 3), _runs(only_theirs, 3)
    return bool(other_figures) or len(runs[0] & runs[1]) < _SAME_LINES * len(runs[0] | runs[1])


def _content_lines(page: Page, ignored: set[str]) -> dict[str, list[str]]:
    anchors = {link.anchor for link in page.links}
    lines = (line for line in _STAMP.sub("", page.text[:_COMPARED]).splitlines() if line.strip() not in anchors)
    kept = ([token for token in tokens_of(line) if token not in ignored] for line in lines)
    return {" ".join(tokens): tokens for tokens in kept}


def _ends(text: str) -> str:
    return text if len(text) <= 2 * _COMPARED else f"{text[:_COMPARED]} {text[-_COMPARED:]}"


def _runs(words: list[str], length: int) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(min(length, len(words)))), strict=False))


def shown_likelihoods(page: Page) -> list[int]:
    """With EXCLUDED for what is marked as a menu, a sidebar or an advert, and is no content."""
    kept = list(page.likelihoods)
    sizes = [0, *accumulate(len(block.text) * (each >= LIKELY) for block, each in zip(page.blocks, kept, strict=True))]
    for box in page.boxes:
        # A wrapper of the whole page may be called "has-ads".
        if box.hints & _FURNITURE and 2 * (sizes[box.end] - sizes[box.start]) <= sizes[-1]:
            floor = CERTAIN if box.hints & HINTS["advert"] else LIKELY
            kept[box.start : box.end] = [each if each >= floor else EXCLUDED for each in kept[box.start : box.end]]
    return kept


def is_whole_article(page: Page) -> bool:
    return page.page_type == "article" and len(page.text) >= _WHOLE_ARTICLE


def _essence(page: Page) -> str:
    """What a page says. Of an article, that is its content. A hub may be there for links that are no content."""
    least = LIKELY if is_whole_article(page) else EXCLUDED + 1
    shown = (block.text for block, each in zip(page.blocks, shown_likelihoods(page), strict=True) if each >= least)
    return _without_stamps("\n".join([page.title, *shown]))


def has_same_text(old: Page, new: Page) -> bool:
    """For an old page of which only a text is left, which another reader chose."""
    letters = "".join(tokens_of(_without_stamps(plain_text(new.blocks))))
    is_kept = all("".join(tokens_of(_without_stamps(block.text[:_COMPARED]))) in letters for block in old.blocks[:2000])
    return is_kept and share_kept(new.text, f"{old.title}\n{old.text}") >= _SAME_READING


def _without_stamps(text: str) -> str:
    return " ".join((_STAMP.sub("", text[:_COMPARED]) + text[_COMPARED:]).split())


def likeness(first: Page, second: Page, least_words: int) -> float:
    """From 0 to 1. A shared frame makes no likeness without shared content, nor does a shared introduction."""
    ours, theirs = (_without_stamps(f"{page.title}\n{page.text}") for page in (first, second))
    return min(resemblance(ours, theirs, 1), resemblance(_essence(first), _essence(second), least_words))


def resemblance(first: str, second: str, least_words: int) -> float:
    """The share of three-word runs that two texts have in common; 0 if they are short, or name different prices."""
    first, second = _ends(first), _ends(second)
    words = [_WORD.findall(text.casefold()) for text in (first, second)]
    if min(map(len, words)) < least_words or set(_PRICE.findall(first)) != set(_PRICE.findall(second)):
        return 0.0
    ours, theirs = (_runs(each, 3) for each in words)
    return len(ours & theirs) / len(ours | theirs)
