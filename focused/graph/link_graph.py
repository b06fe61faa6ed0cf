"""From pages' lists of links to a matrix."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from focused.records.terms import Floats, Ints


@dataclass(frozen=True, slots=True)
class LinkGraph:
    """Pages and all that they link to. Row and column i of `links` are the page keys[i]."""

    keys: Ints  # in ascending order
    links: csr_array
    fetched: Ints  # the rows of the pages whose links are known

    @classmethod
    def of(cls, pages: Iterable[tuple[int, Ints]]) -> Self:
        """From each page's key, with the keys that it links to. Repeated links count once, and links to itself not."""
        targets = dict(pages)
        sources = np.fromiter(targets, np.int64, len(targets))
        keys, places = np.unique(np.concatenate([sources, *targets.values()]), return_inverse=True)
        fetched, columns = places[: len(sources)], places[len(sources) :]
        rows = np.repeat(fetched, [len(each) for each in targets.values()])
        other = rows != columns
        links = csr_array((np.ones(other.sum()), (rows[other], columns[other])), shape=(len(keys), len(keys)))
        links.data[:] = 1
        return cls(keys, links, fetched)


def look_up(keys: Ints, values: Floats, wanted: ArrayLike, missing: float = 0.0) -> Floats:
    """The values of the wanted keys. `keys` are in ascending order."""
    asked = np.asarray(wanted, np.int64)
    if not len(keys):
        return np.full(len(asked), missing)
    places = np.searchsorted(keys, asked).clip(max=len(keys) - 1)
    return np.where(keys[places] == asked, values[places], missing)
