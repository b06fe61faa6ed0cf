"""Kinds of page, found without labels: latent semantic indexing, and then k-means."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from focused.language.vectors import page_matrix
from focused.records.terms import Floats, Ints, Terms

_BUCKETS, _FACTORS = 1 << 12, 16


class PageClusters(NamedTuple):
    projection: Floats = np.zeros((_BUCKETS, 1))
    centres: Floats = np.zeros((1, 1))

    @classmethod
    def fit(cls, pages: Sequence[Terms], count: int, seed: int) -> Self:
        from scipy.cluster.vq import kmeans2
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        words = _words(pages)
        if not words.nnz:
            return cls()
        idf = np.log((len(pages) + 1) / (np.bincount(words.indices, minlength=_BUCKETS) + 0.5))
        weighted = normalize(csr_array(words * idf))
        factors = randomized_svd(weighted, min(_FACTORS, len(pages)), n_iter=2, random_state=seed)[2]
        points = np.unique(normalize(weighted @ factors.T).round(6), axis=0)
        with warnings.catch_warnings(action="ignore"):  # a cluster may end up empty
            centres, _ = kmeans2(points, min(count, len(points)), minit="++", rng=seed)
        return cls((factors * idf).T, centres)

    def of(self, pages: Sequence[Terms]) -> Ints:
        """The cluster of each page."""
        points = _words(pages) @ self.projection
        points /= np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-12)
        return np.asarray(np.linalg.norm(points[:, None] - self.centres, axis=2).argmin(axis=1), np.int64)


def _words(pages: Sequence[Terms]) -> csr_array:
    rows = page_matrix(pages)
    folded = csr_array((rows.data.astype(np.float64), rows.indices % _BUCKETS, rows.indptr), (len(pages), _BUCKETS))
    folded.sum_duplicates()
    return folded
