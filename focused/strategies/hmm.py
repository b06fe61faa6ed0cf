"""Liu's hidden Markov model: from the kinds of page along a path, tell how near a relevant page is.

The hidden state is the number of links to the nearest relevant page. The observation is the page's cluster, where
the relevant pages are a cluster of their own.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from focused.graph.link_graph import look_up
from focused.language.vectors import page_matrix
from focused.records.terms import Arrays, Floats, Ints
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import has_grown, known_graph, likeness, page_likeness
from focused.strategies.page_clusters import PageClusters

_STATES = 4  # the last is "three links or more"
_BELIEF = tuple(f"at_{distance}" for distance in range(_STATES))
_TRAINING_PAGES = 2000
_SMOOTHING = 0.1


class Hmm(Strategy):
    # "promise" is the model's revision plus a score below 1, so that the latest model's word is the maximum.
    layout = Layout(sums=_BELIEF, maxima=("promise",))

    def __init__(self, clusters: Annotated[int, Field(ge=1, le=100)] = 8) -> None:
        self.clusters = clusters
        self._revision = 0
        self._kinds = PageClusters()
        self._usual: Floats = np.eye(_STATES)[-1]  # how common each state is
        self._transitions: Floats = np.eye(_STATES)
        self._emissions: Floats = np.ones((_STATES, clusters + 1))
        self._keys: Ints = np.zeros(0, np.int64)
        self._promises: Floats = np.zeros(0)

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        """In the graph fetched so far the states are not hidden, so training is counting."""
        if not has_grown(visits):
            return False
        graph, scores = known_graph(crawl, _TRAINING_PAGES)
        keys, scores = graph.keys[graph.fetched].tolist(), scores[graph.fetched]
        terms, relevant = crawl.terms(keys), scores >= crawl.topic.threshold
        pages, outwards = [terms[key] for key in keys], graph.links[graph.fetched]
        others = [page for page, is_relevant in zip(pages, relevant, strict=True) if not is_relevant]
        self._kinds = PageClusters.fit(others, self.clusters, int(crawl.random.integers(2**31)))
        seen, among = np.where(relevant, 0, 1 + self._kinds.of(pages)), outwards[:, graph.fetched]
        distances = np.where(relevant, 0, _STATES - 1)
        for distance in range(1, _STATES - 1):
            distances[(among @ (distances == distance - 1) > 0) & (distances > distance)] = distance
        states = np.eye(_STATES)[distances]
        self._usual = states.mean(axis=0)
        self._transitions = _shares(states.T @ (among @ states) + self._usual)
        self._emissions = _shares(states.T @ np.eye(self.clusters + 1)[seen] + _SMOOTHING)
        # The queue's old promises came from other clusters, so filter again along the fetched links.
        ahead = np.zeros((len(keys), _STATES))
        for _ in range(_STATES):
            ahead = self._ahead(among.T @ ahead, seen)
        self._keys, self._revision = graph.keys, self._revision + 1
        promises = _promise(ahead, likeness(page_matrix(pages), crawl))
        self._promises = (outwards * promises[:, None]).max(axis=0).toarray()
        return True

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        kinds = self._kinds.of([visit.analysis.terms for visit in links.visits])
        seen = np.where([visit.verdict.relevant for visit in links.visits], 0, 1 + kinds)
        ahead = self._ahead(np.column_stack([links.known(name) for name in _BELIEF]), seen[links.source])
        promise = self._revision + _promise(ahead, page_likeness(links, crawl))
        return self.layout.build(len(links), None, promise=promise, **dict(zip(_BELIEF, ahead.T, strict=True)))

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        revision, promise = np.divmod(candidates.evidence["promise"].clip(min=0), 1)
        renewed = look_up(self._keys, self._promises, candidates.keys, missing=-1.0)
        return np.where((revision >= self._revision) | (renewed < 0), np.maximum(promise, renewed), renewed)

    def state(self) -> Arrays:
        model = {"revision": np.array(self._revision), "transitions": self._transitions, "emissions": self._emissions}
        return model | self._kinds._asdict() | {"usual": self._usual, "keys": self._keys, "promises": self._promises}

    def restore(self, state: Arrays) -> None:
        floats = {name: np.asarray(values, np.float64) for name, values in state.items()}
        self._revision, self._kinds = int(floats["revision"]), PageClusters(floats["projection"], floats["centres"])
        self._usual, self._transitions, self._emissions = floats["usual"], floats["transitions"], floats["emissions"]
        self._keys, self._promises = np.asarray(state["keys"], np.int64), floats["promises"]

    def _ahead(self, expected: Floats, seen: Ints) -> Floats:
        """A step of the forward algorithm: from the states that pages were expected in, those of their links."""
        belief = _shares(expected + _SMOOTHING * self._usual + 1e-9) * self._emissions[:, seen].T
        belief[:, 0] = 0  # a page's verdict leaves no doubt about the first state
        return _shares(np.where(seen[:, None] == 0, np.eye(_STATES)[0], belief)) @ self._transitions


def _promise(ahead: Floats, page: Floats) -> Floats:
    """The chance that a link is relevant. A cluster's pages all get much the same, so their likeness weighs it."""
    return np.asarray((ahead[:, 0] + _SMOOTHING) * (page + _SMOOTHING) / 2)


def _shares(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
