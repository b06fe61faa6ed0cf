import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from focused.graph.hits import hits
from focused.graph.link_graph import LinkGraph, look_up
from focused.graph.pagerank import pagerank
from focused.graph.salsa import salsa


def matrix(size, *links):
    return csr_array((np.ones(len(links)), tuple(zip(*links, strict=True))), shape=(size, size))


@pytest.fixture(params=range(3))
def links(request):
    """Weighted, with dead ends."""
    random = np.random.default_rng(request.param)
    weights = random.random((40, 40)) * (random.random((40, 40)) < 0.15)
    weights[:5] = 0
    return csr_array(weights)


def as_networkx(links):
    return nx.from_scipy_sparse_array(links, create_using=nx.DiGraph)


@pytest.mark.parametrize("jumps", [None, np.arange(40.0)])
def test_pagerank_agrees_with_networkx(links, jumps):
    personalization = None if jumps is None else dict(enumerate(jumps))
    expected = nx.pagerank(as_networkx(links), 0.8, personalization, tol=1e-12)
    assert pagerank(links, 0.8, jumps) == pytest.approx(list(expected.values()), abs=1e-7)


def test_hits_agrees_with_networkx(links):
    for ours, theirs in zip(hits(links), nx.hits(as_networkx(links)), strict=True):
        assert ours == pytest.approx(list(theirs.values()), abs=1e-6)


def test_relevance_keeps_hits_from_a_denser_community():
    links = matrix(7, (0, 2), (0, 3), (1, 2), (1, 3), (4, 5), (4, 6))
    assert hits(links)[0].argmax() == 0
    assert hits(links, np.array([0.1, 0.1, 0.1, 0.1, 0.9, 0.9, 0.9]))[0].argmax() == 4


def test_salsa_shares_the_walk_between_components():
    hubs, authorities = salsa(matrix(6, (0, 2), (0, 3), (1, 3), (4, 5)))
    assert hubs == pytest.approx([2 / 3 * 2 / 3, 2 / 3 * 1 / 3, 0, 0, 1 / 3, 0])
    assert authorities == pytest.approx([0, 0, 2 / 3 * 1 / 3, 2 / 3 * 2 / 3, 0, 1 / 3])


def test_salsa_is_where_its_walk_ends(links):
    dense = links.toarray()
    forwards, backwards = (each / each.sum(axis=1, keepdims=True).clip(min=1e-12) for each in (dense, dense.T))
    start = dense.any(axis=0) / dense.any(axis=0).sum()
    assert salsa(links)[1] == pytest.approx(start @ np.linalg.matrix_power(backwards @ forwards, 2000))


@pytest.mark.parametrize("size", [0, 3])
def test_graphs_without_links(size):
    links = csr_array((size, size))
    assert pagerank(links).tolist() == pytest.approx([1 / 3] * size)
    assert [scores.tolist() for scores in (*hits(links), *salsa(links))] == [[0] * size] * 4


def test_a_link_counts_once_and_never_for_its_own_page():
    graph = LinkGraph.of([(7, np.array([-2, 7, -2, 9])), (9, np.array([], np.int64))])
    assert graph.keys[graph.fetched].tolist() == [7, 9]
    assert look_up(graph.keys, graph.links.sum(axis=0), [-2, 7, 9, 100], missing=-1).tolist() == [1, 0, 1, -1]
    assert not len(LinkGraph.of([]).keys)
