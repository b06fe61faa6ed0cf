"""Where a page lies between the crawl's relevant pages and its others (Rocchio's method)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from focused.records.terms import Floats, Meanings

_FEW_PAGES = 2.0  # a centroid of fewer is drawn towards that of all


@dataclass(frozen=True, slots=True)
class Centroids:
    """No page vouches for itself: where it is part of a centroid, an average page takes its place."""

    centres: Floats  # of the relevant pages, of the others, and of all
    levels: Floats  # see `fit`

    @classmethod
    def fit(cls, vectors: csr_array | Meanings, shares: Floats, sides: Floats) -> Self:
        """`sides` has each page's weight as a relevant page and as another, and `shares` its part in each centre."""
        centres = np.asarray(vectors.T @ shares.astype(np.float32)).T
        if not len(sides):
            return cls(centres, np.array([0, 1, 0, 1, 0]))
        near, far = cls(centres, np.empty(0))._likeness(vectors, shares)
        (yes, no), lean = sides.T + 1e-9, near - far
        high, low = np.average(lean, weights=yes), np.average(lean, weights=no)
        spread = np.sqrt((np.average((lean - high) ** 2, weights=yes) + np.average((lean - low) ** 2, weights=no)) / 2)
        gap = max(high - low, 0)
        # Two sides that overlap, or one with hardly a page, say little.
        counts = sides.sum(axis=0)
        sure_of_yes, sure_of_no = counts / (counts + _FEW_PAGES)
        trust = gap / (gap + spread + 1e-9) * sure_of_yes * sure_of_no
        usual = np.average(near, weights=yes)
        return cls(centres, np.array([(high + low) / 2, gap + 1e-3, trust, max(usual, 0) + 1e-3, sure_of_yes]))

    def signals(self, vectors: csr_array | Meanings, shares: Floats) -> Floats:
        """Four columns: the page's side, the same where the sides are clear, its lean, and its cohesion."""
        (near, far), (middle, gap, trust, usual, sure) = self._likeness(vectors, shares), self.levels
        lean = near - far
        side, cohesion = ((lean - middle) / gap).clip(-1, 1), (near / usual - 1).clip(-1, 0.5)
        cohesion[(near == 0) & (far == 0)] = 0  # it has no words in this space
        return np.column_stack([trust * side, trust**6 * side, np.sign(lean) * np.sqrt(np.abs(lean)), sure * cohesion])

    @property
    def direction(self) -> Floats:
        return np.asarray(self.centres[0] - self.centres[1])

    def _likeness(self, vectors: csr_array | Meanings, shares: Floats) -> Floats:
        """Two rows: each page's mean cosine with the relevant pages, and with the others."""
        found = np.asarray(vectors @ self.centres.T)
        return np.asarray(found[:, :2] - shares[:, :2] * (found[:, 2:] != 0) * (1 - found[:, 2:])).T


def shares_of(sides: Floats) -> Floats:
    """Each page's part in each of the three centres."""
    weights = np.column_stack([sides + _FEW_PAGES / max(len(sides), 1), np.ones(len(sides))])
    return np.asarray(weights / weights.sum(axis=0))
