"""Telling whether a page has changed, or is a copy of another."""

import re
from collections import Counter
from hashlib import blake2b
from urllib.parse import unquote

from focused.language.folding import HAN
from focused.pages.formats import decode, is_html
from focused.pages.limits import is_large
from focused.pages.markup import quick_tree
from focused.records.page import Download, Page

_NOT_CONTENT = "script, style, template, noscript, iframe, ins, nav, aside, footer, time, [role=complementary]"
_ADVERT = re.compile(r"(?:^|[\s_-])(?:ads?|advert\w*|adsbygoogle|sponsor\w*|banner|guanggao)(?:$|[\s_\d-])", re.I)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_NUMERIC_DAY = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}"
_DAY = rf"(?:{_NUMERIC_DAY}|\d\d? {_MONTH},? \d{{4}}|{_MONTH} \d\d?,? \d{{4}})"
_DATE = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?{_DAY}"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d:?\d\d))?"
_CUE = r"(?:updated|generated|rendered|retrieved|served|today(?: is)?|as of|time|更新(?:于|时间)?|时间|今天是?)"
# A date or an hour in a sentence may be the news itself, so only those that look like stamps are left out.
_STAMP = re.compile(
    rf"{_DATE}(?:[ t,]{{1,2}}| at ){_CLOCK}|\d\d?:\d\d:\d\d(?:\.\d{{1,9}})?|^{_DATE}$"
    rf"|{_CUE}(?: on| at| in)?[:： ]{{0,2}}"
    rf"(?:{_DATE}(?:(?:[ t,]{{1,2}}| at ){_CLOCK})?|{_CLOCK}|[\d.]{{1,20}} ?(?:ms|s|seconds)\b)"
    r"|\b\d{1,4} (?:second|minute|hour|day|week|month)s? ago|\d{1,4} ?(?:秒|分钟|小时|天)前"
    r"|\b\d[\d,]{0,12} (?:views|visitors)|(?:阅读|浏览)(?:量|次数)?[:： ]{0,2}\d{1,12}",
    re.IGNORECASE | re.MULTILINE,
)
_PRICE = re.compile(r"[$€£¥￥]\s?\d[\d.,]{0,15}|(?<![\d.,])\d[\d.,]{0,15}\s?(?:[元€]|USD|EUR|GBP|CNY)")
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_TOKEN = re.compile(rf"\d+(?:[.,:]\d+)+|{_WORD.pattern}")
_ANY_DATE = re.compile(rf"{_DATE}|\d{{4}}年|\d\d?月(?:\d\d?日)?|\b{_MONTH} \d\d?\b", re.IGNORECASE)
_COMPARED = 100_000  # characters
_SHORTEST_ID = 8  # a page may print the session id from its URL
_TABLE_FIGURES = 3  # fewer may be counters
_TRIFLE = 0.02  # of a page's words
_SAME_LINES = 0.75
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


def essences(*versions: tuple[Page, Download | None]) -> list[str]:
    """What each page says, without menus, adverts and timestamps. It is slow, and needed only for near misses."""
    downloads = [download for _, download in versions if download and is_html(download) and not is_large(download)]
    if len(downloads) == len(versions):
        texts = list(map(_visible_text, downloads))
    else:  # a body was pruned, or is too large to read again, so compare what is kept of both
        texts = ["\n".join([page.title, page.text, *(link.anchor for link in page.links)]) for page, _ in versions]
    return [" ".join((_STAMP.sub("", text[:_COMPARED]) + text[_COMPARED:]).split()) for text in texts]


def _visible_text(download: Download) -> str:
    tree = quick_tree(decode(download)[1])
    named = tree.css("body [class], body [id]")
    adverts = [node for node in named if _ADVERT.search(f"{node.attrs.get('class')} {node.attrs.get('id')}")]
    for node in [*tree.css(_NOT_CONTENT), *adverts]:
        if node.css_first("h1, main, article") is None:  # a wrapper of the whole page may be called "has-ads"
            node.decompose(recursive=False)
    return tree.root.text(separator="\n", strip=True) if tree.root else ""


def resemblance(first: str, second: str, least_words: int) -> float:
    """The share of three-word runs that two texts have in common; 0 if they are short, or name different prices."""
    first, second = _ends(first), _ends(second)
    words = [_WORD.findall(text.casefold()) for text in (first, second)]
    if min(map(len, words)) < least_words or set(_PRICE.findall(first)) != set(_PRICE.findall(second)):
        return 0.0
    ours, theirs = (_runs(each, 3) for each in words)
    return len(ours & theirs) / len(ours | theirs)
