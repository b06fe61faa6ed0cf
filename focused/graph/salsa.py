"""Lempel and Moran's SALSA: a random walk that follows links forwards and backwards in turn."""

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from focused.records.terms import Floats


def salsa(links: csr_array) -> tuple[Floats, Floats]:
    """Each page's hub score and authority score. Each kind adds up to 1, or is all 0 if there is no link.

    The walk needs no iterating: it keeps within its component, where it visits a page in proportion to its degree.
    """
    size = links.shape[0]
    links = csr_array(links, dtype=np.float64, copy=True)
    links.eliminate_zeros()
    if not links.nnz:
        return np.zeros(size), np.zeros(size)
    # Every page stands twice: first as a hub, then as an authority.
    _, components = connected_components(block_array([[None, links], [links.T, None]]), directed=False)
    return _visits(links.sum(axis=1), components[:size]), _visits(links.sum(axis=0), components[size:])


def _visits(degrees: Floats, components: np.ndarray) -> Floats:
    linked = degrees > 0
    share_of_starts = np.bincount(components, linked)[components] / linked.sum()
    totals = np.bincount(components, degrees)[components]
    visits: Floats = share_of_starts * np.divide(degrees, totals, out=np.zeros(len(degrees)), where=linked)
    return visits
