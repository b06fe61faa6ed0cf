"""Blending text relevance with the topic score, and with SALSA over the results' link neighbourhood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from focused.graph.link_graph import LinkGraph, look_up
from focused.graph.salsa import salsa
from focused.records.terms import Floats, Ints


@dataclass(frozen=True, slots=True)
class Weights:
    """The share by which each signal, at its strongest, raises a page's BM25 score."""

    topic: float = 0.3
    salsa: float = 0.15
    title: float = 1.0  # for a title that is the query itself

    def blend(self, text: Floats, topic: Floats, authority: Floats, is_title: Floats) -> Floats:
        return text * (1 + self.topic * topic + self.salsa * authority) * (1 + self.title * is_title)


def authorities(results: Sequence[int], links: Mapping[int, Ints]) -> Floats:
    """From 0 to 1 for each result. The neighbourhood is the results and their links to one another."""
    wanted = np.sort(np.array(results, np.int64))
    # Other targets are never ranked, and are most of the links.
    inward = {
        key: targets[wanted.take(wanted.searchsorted(targets), mode="clip") == targets]
        for key, targets in links.items()
    }
    graph = LinkGraph.of(inward.items())
    scores = look_up(graph.keys, salsa(graph.links)[1], results)
    return scores / scores.max() if scores.any() else scores
