from math import log, log1p

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from focused.features.deals.screen import Quote, screen


def is_consistent(quotes, tolerance):
    graph = nx.MultiDiGraph()
    for product, shop, price in quotes:
        graph.add_edge(("shop", shop), product, weight=log1p(tolerance) + log(price))
        graph.add_edge(product, ("shop", shop), weight=log1p(tolerance) - log(price))
    return not (quotes and nx.negative_edge_cycle(graph))


def test_a_misread_price_is_found_across_currencies():
    quotes = [
        Quote(p, shop, value * rate) for p, value in enumerate([10, 50, 200]) for shop, rate in enumerate([1, 7, 150])
    ]
    assert screen(quotes) == {}
    for at, quote in enumerate(quotes):
        for factor in (0.1, 100):
            wrong = [*quotes[:at], quote._replace(price=quote.price * factor), *quotes[at + 1 :]]
            assert list(screen(wrong)) == [at]


def test_of_two_offers_the_cheaper_is_doubted():
    quotes = [Quote(product, shop, 100) for product in range(4) for shop in "ab"]
    assert list(screen([*quotes, Quote(9, "a", 100), Quote(9, "b", 1)])) == [9]


@given(st.lists(st.builds(Quote, st.integers(0, 6), st.integers(0, 4), st.integers(1, 40)), max_size=25))
def test_every_cycle_is_a_proof_and_the_rest_is_consistent(quotes):
    cycles = screen(quotes, 0.237)
    for at, cycle in cycles.items():
        assert cycle[0] == at and len(set(cycle)) == len(cycle) and cycles.keys().isdisjoint(cycle[1:])
        assert not is_consistent([quotes[each] for each in cycle], 0.237)
    assert is_consistent([quote for at, quote in enumerate(quotes) if at not in cycles], 0.237)
