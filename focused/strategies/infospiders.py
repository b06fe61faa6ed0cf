"""Menczer's InfoSpiders: agents that follow links, live on relevant pages, learn, breed and die."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from focused.language.vectors import term_matrix
from focused.records.terms import Arrays, Floats, TermIds, Terms
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import Share, membership, rows_by_page

_WORDS = 16
_AGENT = np.dtype(
    [
        ("words", "<u4", _WORDS),
        ("weights", "<f8", _WORDS + 1),  # a perceptron over the words around a link; the last is its bias
        ("beta", "<f8"),  # how far the agent trusts its own estimates
        ("energy", "<f8"),
        ("target", "<i8"),  # the page that it is on, or going to
        ("inputs", "<f8", _WORDS + 1),  # of the link that it took; all 0 until it takes one
        ("moved_at", "<i8"),
    ]
)
Agents = NDArray[Any]

_FIRST_ENERGY, _BREEDING_ENERGY = 1.0, 2.0
_FIRST_WEIGHT, _FIRST_BIAS, _FIRST_BETA = 1.0, -3.0, 30.0
_LEARNING_RATE, _NOISE = 0.5, 0.2
# A word counts in each of these spans around the link that it is in: the nearer, the more.
_SPANS, _PAGE_SHARE = {0: 0.5, 3: 0.25, 12: 0.25}, 0.15
_PATIENCE = 4  # an agent whose link never gave a page dies after this many turns of the whole population


class InfoSpiders(Strategy):
    """Links that agents chose go first. The others wait with the agents' estimates, for when those are too few."""

    layout = Layout(maxima=("estimate", "chosen"))

    def __init__(self, agents: Annotated[int, Field(ge=1, le=1000)] = 8, cost: Share = 0.4) -> None:
        self.most_agents = agents
        self.cost = cost
        self._agents: Agents = np.zeros(0, _AGENT)

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        lost = crawl.fetched - self._agents["moved_at"] > _PATIENCE * max(self.most_agents, len(visits), 16)
        self._agents = self._agents[~lost]
        for visit, food in zip(visits, membership([visit.verdict.score for visit in visits], crawl), strict=True):
            here = self._agents["target"] == visit.entry.key
            arrived, others = self._agents[here], self._agents[~here]
            if len(arrived):
                self._feed(arrived, food)
            elif len(others) < self.most_agents:
                arrived = self._newborn(visit, crawl)
            arrived = arrived[arrived["energy"] > 0]
            parents = np.flatnonzero(arrived["energy"] >= _BREEDING_ENERGY)[: self.most_agents]
            arrived["energy"][parents] /= 2
            children = self._mutated(arrived[parents], visit.analysis.terms, crawl)
            everyone = np.concatenate([others, arrived, children])
            self._agents = everyone[np.argsort(-everyone["energy"], kind="stable")[: self.most_agents]]
        return False

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        estimates, chosen = np.zeros(len(links)), np.zeros(len(links))
        spans = [(share, links.context_terms(width)) for width, share in _SPANS.items()]
        for index, (visit, rows) in enumerate(zip(links.visits, rows_by_page(links), strict=True)):
            here = np.flatnonzero(self._agents["target"] == visit.entry.key)
            if rows.start == rows.stop:
                self._agents = np.delete(self._agents, here)  # a dead end
                continue
            # Where no agent lives, the richest one gives its opinion.
            readers = self._agents[here] if len(here) else self._agents[:1]
            for place, agent in enumerate(readers if len(readers) else self._newborn(visit, crawl)):
                near = sum(share * _columns(span, rows, agent["words"]) for share, span in spans)
                on_page = _PAGE_SHARE * _columns(links.page_terms, slice(index, index + 1), agent["words"])
                inputs = np.column_stack([near + on_page, np.ones(rows.stop - rows.start)])
                own = expit(inputs @ agent["weights"])
                estimates[rows] = np.maximum(estimates[rows], own)
                if len(here):
                    pick = crawl.random.choice(len(own), p=softmax(agent["beta"] * own))
                    agent["target"], agent["inputs"] = links.links[rows.start + pick].key, inputs[pick]
                    agent["moved_at"], chosen[rows.start + pick] = crawl.fetched, 1.0
                    self._agents[here[place]] = agent
        return self.layout.build(len(links), estimate=estimates, chosen=chosen)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        return np.maximum(candidates.evidence["estimate"] + candidates.evidence["chosen"], 0)

    def state(self) -> Arrays:
        return {"agents": self._agents}

    def restore(self, state: Arrays) -> None:
        self._agents = np.array(state["agents"], _AGENT)

    def _feed(self, agents: Agents, food: float) -> None:
        """A page feeds the agents once, and teaches each what its link was worth."""
        errors = food - expit((agents["inputs"] * agents["weights"]).sum(axis=1))
        agents["weights"] += _LEARNING_RATE * errors[:, None] * agents["inputs"]
        agents["energy"] += food / len(agents) - self.cost

    def _newborn(self, visit: Visit, crawl: CrawlView) -> Agents:
        """It knows the keywords, and for the rest the page's most topical words."""
        keywords = crawl.classifier.segmenter.runs(crawl.topic.keywords).ids
        words = list(dict.fromkeys([*crawl.random.permutation(keywords), *_topical(visit.analysis.terms, crawl)]))
        known, agent = min(len(words), _WORDS), np.zeros(1, _AGENT)
        agent["words"][0, :known], agent["weights"][0, :known] = words[:known], _FIRST_WEIGHT
        agent["weights"][0, :known][~np.isin(words[:known], keywords)] /= 2 if len(keywords) else 1
        agent["weights"][0, -1], agent["beta"], agent["energy"] = _FIRST_BIAS, _FIRST_BETA, _FIRST_ENERGY
        agent["target"], agent["moved_at"] = visit.entry.key, crawl.fetched
        return agent

    def _mutated(self, children: Agents, page: Terms, crawl: CrawlView) -> Agents:
        """Each child trades its least useful word for one from the page where it was born."""
        for child in children:
            child["weights"] += crawl.random.normal(0, _NOISE, _WORDS + 1)
            child["beta"] *= np.exp(crawl.random.normal(0, _NOISE))
            if new := [word for word in _topical(page, crawl) if word not in child["words"]]:
                weakest = np.abs(child["weights"][:-1]).argmin()
                child["words"][weakest], child["weights"][weakest] = new[0], _FIRST_WEIGHT / 2
        return children


def _topical(page: Terms, crawl: CrawlView) -> list[int]:
    """The page's words that speak most for the topic, best first."""
    worth = crawl.classifier.similarity(term_matrix(page.ids)) * np.log1p(page.counts.sum(axis=1))
    return [int(page.ids[at]) for at in np.argsort(-worth)[: 2 * _WORDS] if worth[at] > 0]


def _columns(matrix: csr_array, rows: slice, words: TermIds) -> Floats:
    """matrix[rows, words], without SciPy's cost for each of a million columns."""
    bounds = matrix.indptr[rows.start : rows.stop + 1]
    cells, columns = np.nonzero(matrix.indices[bounds[0] : bounds[-1], None] == words)
    values = np.zeros((len(bounds) - 1, len(words)))
    values[np.searchsorted(bounds, cells + bounds[0], "right") - 1, columns] = matrix.data[cells + bounds[0]]
    return values
