"""Brin and Page's PageRank: where a surfer who follows links at random spends the time."""

import numpy as np
from scipy.sparse import csr_array

from focused.records.terms import Floats

_MAX_ROUNDS = 200


def pagerank(links: csr_array, damping: float = 0.85, jumps: Floats | None = None, tolerance: float = 1e-8) -> Floats:
    """The ranks add up to 1. `jumps` weighs the pages to which the surfer goes when bored, or at a dead end."""
    size = links.shape[0]
    if not size:
        return np.zeros(0)
    landing = jumps / jumps.sum() if jumps is not None and jumps.any() else np.full(size, 1 / size)
    out = links.sum(axis=1)
    share, backlinks = np.divide(damping, out, out=np.zeros(size), where=out > 0), links.T
    ranks: Floats = landing
    for _ in range(_MAX_ROUNDS):
        followed = backlinks @ (ranks * share)
        before, ranks = ranks, followed + (1 - followed.sum()) * landing
        if np.abs(ranks - before).sum() < tolerance:
            break
    return ranks
