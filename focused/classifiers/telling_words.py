"""The words that tell a topic's pages from others, spelled so that they can be typed into a search box."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

from focused.language.segmenter import Segmenter

_CHARACTERS_READ = 5000  # of each text
_FEW_PAGES = 3


def telling_words(
    relevant: Sequence[str], others: Sequence[str], segmenter: Segmenter, limit: int = 50, without: Iterable[str] = ()
) -> list[str]:
    """Best first, one spelling for each stem, and no word of the phrases in `without`.

    A word scores how many relevant texts have it, times the log of its odds ratio, as in relevance feedback.
    """
    spellings: dict[str, Counter[str]] = {}
    in_relevant, in_others = Counter[str](), Counter[str]()
    for text in relevant:
        terms = set()
        for word, count in Counter(segmenter.words(text[:_CHARACTERS_READ])).items():
            if len(word) > 1 and (term := segmenter.term(word)):
                spellings.setdefault(term, Counter())[word] += count
                terms.add(term)
        in_relevant.update(terms)
    for text in others:
        in_others.update(set(map(segmenter.term, set(segmenter.words(text[:_CHARACTERS_READ])))))
    known = {term for phrase in without for term in segmenter.terms(phrase)}
    least = 1 if len(relevant) < _FEW_PAGES else 2  # what one page alone says is about that page
    ranked = []
    for term, count in in_relevant.items():
        elsewhere = in_others[term]
        if count >= least and term not in known and count / len(relevant) > elsewhere / max(len(others), 1):
            odds = (count + 0.5) / (len(relevant) - count + 0.5) * (len(others) - elsewhere + 0.5) / (elsewhere + 0.5)
            ranked.append((-count * log(1 + odds), -spellings[term].total(), term))
    return [spellings[term].most_common(1)[0][0] for _, _, term in sorted(ranked)[:limit]]
