"""What to ask a search engine next."""

from collections.abc import Iterator, Sequence
from itertools import chain

from focused.language.folding import HAS_HAN
from focused.language.segmenter import Segmenter


def next_query(
    keywords: Sequence[str], learned: Sequence[str], asked: Sequence[str], segmenter: Segmenter
) -> str | None:
    """Three kinds take turns: the keywords, a keyword with a learned word, and two learned words.

    Queries that differ only in the order or the endings of their words are the same.
    """
    done = {frozenset(segmenter.terms(query)) for query in asked}
    used = {term for terms in done for term in terms}
    fresh = [word for word in learned if not used.issuperset(segmenter.terms(word))]
    kinds = [_of_keywords(keywords), _paired(keywords, fresh), _paired(learned, fresh)]
    turn = len(asked) % len(kinds)
    queries = chain(*kinds[turn:], *kinds[:turn], fresh)
    return next((query for query in queries if frozenset(segmenter.terms(query)) not in done), None)


def _of_keywords(keywords: Sequence[str]) -> Iterator[str]:
    """Two together say which sense is meant. Each alone then finds what the pair is too narrow for."""
    for is_chinese in dict.fromkeys(map(_is_chinese, keywords)):
        yield " ".join([word for word in keywords if _is_chinese(word) == is_chinese][:2])
    yield from keywords


def _paired(anchors: Sequence[str], words: Sequence[str]) -> Iterator[str]:
    """Engines want all the words on one page, so a query keeps to one script."""
    for word in words:
        if anchor := next((a for a in anchors if a != word and _is_chinese(a) == _is_chinese(word)), None):
            yield f"{anchor} {word}"


def _is_chinese(word: str) -> bool:
    return bool(HAS_HAN.search(word))
