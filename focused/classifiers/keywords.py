"""What a topic's keywords say of a page: where they stand in it, how often, and how close its meaning is."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from focused.language.folding import HAS_HAN
from focused.language.segmenter import Segmenter
from focused.language.vectors import entry_rows, page_matrix, row_sums
from focused.language.word_vectors import word_vectors
from focused.records.terms import Floats, Meanings, Terms

SIGNALS = (
    *(
        "alone",
        "packed",
        "others",
        "coverage",
        "in_lead",
        "in_title",
        "in_tags",
    ),
    *("first_density", "first_in_title", "parts", "meaning", "title_meaning", "tags_meaning"),
)
_TITLE, _TAGS = (0, 1, 0, 0), (0, 0, 0, 1)  # as weights of the fields
# Added to a page's length, or one mention would make a very short page look like a treatise.
_PADDING = 100.0
_FEW_WORDS = 10
_PAGES_REMEMBERED = 5000  # the first: after those, fits are rare
_USUAL_COUNT = 5  # a longer list of keywords is found in more pages by chance


class Keywords:
    """Each script's keywords are counted apart, so that a translation of them takes nothing from their force."""

    def __init__(self, keywords: Sequence[str], segmenter: Segmenter) -> None:
        runs = [(ids, bool(HAS_HAN.search(word))) for word in keywords if len(ids := segmenter.ids(word))]
        self.ids, places = np.unique(np.array([ids[0] for ids, _ in runs], np.uint32), return_index=True)
        self._parts = np.setdiff1d([each for ids, _ in runs for each in ids[1:]], self.ids)  # the words of phrases
        scripts = np.array([is_han for _, is_han in runs], int)
        self._peers = np.bincount(scripts, minlength=2)[scripts[places]]
        self._is_first = np.isin(places, np.unique(scripts, return_index=True)[1])  # it mostly names the topic
        self.meaning = word_vectors().of_phrases(keywords)
        self._read: dict[int, tuple[Meanings, Floats]] = {}

    def read(self, pages: Sequence[Terms], rows: csr_array) -> tuple[Meanings, Floats]:
        """The pages' meanings and signals. No fit changes these, and every fit asks for them again."""
        if not pages:
            return np.empty((0, word_vectors().size), np.float32), np.empty((0, len(SIGNALS)))
        keys = [hash((page.ids.tobytes(), page.counts.tobytes())) for page in pages]
        found = dict(zip(keys, map(self._read.get, keys), strict=True))
        if new := [at for at, key in enumerate(keys) if found[key] is None]:
            rows = rows if len(new) == len(pages) else rows[new]
            signals = self.signals([pages[at] for at in new], rows, meanings := word_vectors().of_rows(rows))
            found |= (
                fresh := {keys[at]: each for at, each in zip(new, zip(meanings, signals, strict=True), strict=True)}
            )
            if len(self._read) < _PAGES_REMEMBERED:
                self._read |= fresh
        meanings, signals = map(np.array, zip(*map(found.__getitem__, keys), strict=True))
        return meanings, signals

    def signals(self, pages: Sequence[Terms], rows: csr_array, meanings: Meanings) -> Floats:
        """A column for each of SIGNALS. `rows` and `meanings` are those of the pages."""
        if not pages:
            return np.empty((0, len(SIGNALS)))
        counts = np.concatenate([page.counts for page in pages])
        owners = entry_rows(rows)
        hits = np.flatnonzero(np.isin(rows.indices, self.ids))
        which, (text, title, lead, tags) = np.searchsorted(self.ids, rows.indices[hits]), counts[hits].T.astype(float)
        weight, is_first = np.minimum(_USUAL_COUNT / self._peers[which], 1) ** 0.5, self._is_first[which]

        def total(values: Floats) -> Floats:
            return np.bincount(owners[hits], values, len(pages)).astype(float)

        length = np.sqrt(row_sums(rows, rows.data**2) + _PADDING)
        strength, strongest = rows.data[hits] * weight, np.zeros(len(pages))
        np.maximum.at(strongest, owners[hits], strength)
        per_200_words = 200 / (row_sums(rows, counts[:, 0]) + _PADDING)
        parts = row_sums(rows, rows.data * np.isin(rows.indices, self._parts)) / max(len(self._parts), 4) ** 0.5
        titles, tagged = (page_matrix(pages, fields, sparse=True) for fields in (_TITLE, _TAGS))
        columns = [
            strongest / length / max(self._peers.max(initial=1) - 1, 0.5) ** 2,
            np.sqrt(total(text + title) / (row_sums(rows, counts[:, 0]) + _FEW_WORDS)).clip(max=0.4),
            np.sqrt((total(strength) - strongest).clip(0) / length),
            np.minimum(total(1 / np.clip(self._peers[which], 2, 2 * _USUAL_COUNT)), 1),
            np.log1p(total(lead * weight)),
            total(title) > 0,
            total(tags) > 0,
            np.log1p(total(text * is_first) * per_200_words),
            total((title + tags) * is_first) > 0,
            np.sqrt(parts / length),
            meanings @ self.meaning,
            word_vectors().of_rows(titles) @ self.meaning,
            word_vectors().of_rows(tagged) @ self.meaning,
        ]
        return np.column_stack(columns)


@lru_cache(16)
def keywords_of(keywords: tuple[str, ...], segmenter: Segmenter) -> Keywords:
    return Keywords(keywords, segmenter)
