"""A query as people type it. Whatever is no operator is a word, so there are no syntax errors."""

import re
from dataclasses import dataclass, field
from itertools import product
from math import prod
from urllib.parse import urlsplit

from focused.language.chinese import cutter
from focused.language.folding import HAS_HAN, fold
from focused.language.stop_words import STOP_WORDS
from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.search.tokens import pieces
from focused.topics.fields import domain

MAX_LENGTH = 1000
_MOST_CLAUSES = 64
_QUOTES = '"“”„＂「」『』'
_PART = re.compile(
    rf"(?P<minus>(?<!\S)[-－])?(?:[{_QUOTES}](?P<phrase>[^{_QUOTES}]*)[{_QUOTES}]?"
    rf"|(?i:site)[:：]\s*(?P<site>\S+)|(?P<plain>[^\s{_QUOTES}]+))"
)


@dataclass(slots=True)
class ParsedQuery:
    """Each string is a word or a phrase."""

    required: list[list[str]] = field(default_factory=list)  # of each list, a page must have one
    quoted: list[str] = field(default_factory=list)  # those that stay required when no page has every word
    optional: list[str] = field(default_factory=list)  # stop words, which only rank
    excluded: list[str] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)
    excluded_sites: list[str] = field(default_factory=list)
    wording: str = ""  # the words that are looked for, in their order

    @property
    def wanted(self) -> list[str]:
        return list(dict.fromkeys(phrase for choices in self.required for phrase in choices))


def parse_query(text: str) -> ParsedQuery:
    if len(text) > MAX_LENGTH:
        raise FocusedError(
            Message("the query has {} characters, and the limit is {}", format(len(text), ","), format(MAX_LENGTH, ","))
        )
    query, is_choice, clauses = ParsedQuery(), False, 0
    choices: list[list[str]] = []  # the terms that OR has joined so far, each as its words
    for part in _PART.finditer(text.encode(errors="replace").decode()):
        phrase = part["phrase"] or part["plain"] or ""
        if part["site"]:
            (query.excluded_sites if part["minus"] else query.sites).append(site_name(part["site"]))
        elif part[0] in ("OR", "|") and query.required:
            is_choice = True
        elif part["minus"] and pieces(phrase):
            query.excluded.append(phrase)
        elif pieces(phrase):
            words = [phrase] if part["phrase"] else _words(phrase)
            choices = [*choices, words] if is_choice else [words]
            query.required[len(query.required) - clauses * is_choice :] = (either := _either(choices))
            clauses = len(either)
            query.quoted += [phrase] if part["phrase"] else []
            query.wording, is_choice = f"{query.wording}\n{phrase}".strip(), False
    stop_words = [each for each in query.required if len(each) == 1 and each[0] in STOP_WORDS - set(query.quoted)]
    if len(stop_words) < len(query.required):
        query.required = [each for each in query.required if each not in stop_words]
        query.optional = [each[0] for each in stop_words]
    return query


def _either(choices: list[list[str]]) -> list[list[str]]:
    """All the words of any one choice, as lists of which a page needs one each. Too many stay phrases."""
    if prod(map(len, choices)) > _MOST_CLAUSES and len(choices) > 1:
        return [[" ".join(words) for words in choices]]
    return [list(each) for each in product(*choices)]


def _words(typed: str) -> list[str]:
    """Chinese is cut into words. std::vector and e-mail stay phrases."""
    if not HAS_HAN.search(typed):
        return [word for word in re.split("[,;]", fold(typed)) if pieces(word)] or [typed]
    words: list[str] = []
    for piece in pieces(typed):
        words += cutter(frozenset())(piece) if len(piece) > 2 and HAS_HAN.match(piece) else [piece]
    return words


def site_name(typed: str) -> str:
    try:
        return domain(typed.strip()).rstrip(".")
    except ValueError:
        return typed  # no page is on it


def site_names(url: str) -> list[str]:
    """Every name that `site:` finds the URL by."""
    parts = urlsplit(url)
    labels = (parts.hostname or "").rstrip(".").split(".")
    return sorted({parts.netloc, *(".".join(labels[start:]) for start in range(len(labels)))})
