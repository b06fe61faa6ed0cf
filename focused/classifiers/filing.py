"""What it says of a page where its site files it: under which tags, and in which lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from focused.classifiers import keywords
from focused.language.vectors import page_matrix
from focused.language.word_vectors import word_vectors
from focused.records.terms import Arrays, Floats, Ints, Terms

_IN_TAGS, _MEANING = map(keywords.SIGNALS.index, ("in_tags", "tags_meaning"))
_NAMED = [keywords.SIGNALS.index(name) for name in ("in_title", "in_tags", "title_meaning", "tags_meaning")]


@dataclass(frozen=True, slots=True)
class Filing:
    SIGNALS: ClassVar = ("in_list", "list_meaning", "filed_elsewhere")

    keys: Ints  # of the pages that lists hold, in order
    names: Floats  # for each, the most that the name of such a list says: a keyword, and its meaning
    reach: Any  # from 0 to 1: how surely the sites' tags are in the words of the keywords

    @classmethod
    def fit(cls, words: keywords.Keywords, seen: Sequence[Terms], by_keywords: Floats) -> Self:
        tagged = by_keywords[:, _IN_TAGS].sum()
        lists = [each for each in seen if len(each.entries)]
        said = words.signals(lists, page_matrix(lists), np.zeros((len(lists), word_vectors().size), np.float32))
        keys, places = np.unique(
            np.concatenate([np.empty(0, np.int64), *(each.entries for each in lists)]), return_inverse=True
        )
        names, sizes = np.zeros((len(keys), 2)), [len(each.entries) for each in lists]
        np.maximum.at(names, places, said[:, _NAMED].reshape(-1, 2, 2).max(axis=2).repeat(sizes, 0))
        return cls(keys, names, np.array(tagged / (tagged + 1)))

    def signals(self, pages: Sequence[Terms], by_keywords: Floats) -> Floats:
        """Tags without a keyword count against a page only once other pages' tags have had one."""
        keys, names = np.array([page.key for page in pages], np.int64), np.zeros((len(pages), 2))
        is_listed = np.isin(keys, self.keys)
        names[is_listed] = self.names[np.searchsorted(self.keys, keys[is_listed])]
        has_other_tags = (by_keywords[:, _MEANING] != 0) & (by_keywords[:, _IN_TAGS] == 0)
        return np.column_stack([names, -self.reach * has_other_tags])

    def state(self) -> Arrays:
        return {"listed": self.keys, "list_names": self.names, "tags_reach": self.reach}

    @classmethod
    def restored(cls, state: Mapping[str, Any]) -> Self:
        return cls(state["listed"], state["list_names"], state["tags_reach"])
