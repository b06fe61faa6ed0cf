"""Kleinberg's HITS: a good hub links to good authorities, and a good authority is linked from good hubs."""

import numpy as np
from scipy.sparse import csr_array

from focused.records.terms import Floats

_MAX_ROUNDS = 200


def hits(links: csr_array, relevance: Floats | None = None, tolerance: float = 1e-8) -> tuple[Floats, Floats]:
    """Each page's hub score and authority score. Each kind adds up to 1, or is all 0 if there is no link.

    With `relevance` it is Chakrabarti's variant, which keeps to a topic: a link gives authority in proportion to
    the relevance of its target, and makes a hub in proportion to that of its source.
    """
    size = links.shape[0]
    weights = np.ones(size) if relevance is None else relevance
    hubs, authorities, backlinks = np.ones(size), np.zeros(size), links.T
    for _ in range(_MAX_ROUNDS):
        authorities = _shares(weights * (backlinks @ hubs))
        before, hubs = hubs, _shares(weights * (links @ authorities))
        if np.abs(hubs - before).sum() < tolerance:
            break
    return hubs, authorities


def _shares(values: Floats) -> Floats:
    return values / (values.sum() or 1.0)
