"""From the words of a segmenter that keeps keywords whole, back to those of a plain one."""

from collections import Counter
from functools import lru_cache

from scipy.sparse import csr_array

from focused.language.segmenter import Segmenter, term_id
from focused.records.terms import DIMENSIONS


@lru_cache(maxsize=4)
def recutting(segmenter: Segmenter) -> csr_array | None:
    """With this matrix, `rows + rows @ matrix` has each whole word as its parts. None if no word differs.

    A keyword that cut into a longer word is not undone.
    """
    plain = Segmenter()
    changes: dict[int, Counter[int]] = {}
    words = {part for word in segmenter.own_words for part in (word, *word.split())}
    for word in sorted(words, key=lambda word: (len(word), word)):  # a word holds only shorter ones
        ids = segmenter.ids(word).tolist()
        own = next((each for each in (term_id(" ".join(segmenter.terms(word))), term_id(word)) if each in ids), None)
        if own is not None and own not in changes:
            change = Counter(plain.ids(word).tolist())
            change.subtract(ids)
            for each in ids:
                change.subtract(changes.get(each, {}))
            changes[own] = change
    cells = [(float(count), own, part) for own, change in changes.items() for part, count in change.items() if count]
    if not cells:
        return None
    counts, rows, columns = zip(*cells, strict=True)
    return csr_array((counts, (rows, columns)), shape=(DIMENSIONS, DIMENSIONS))
