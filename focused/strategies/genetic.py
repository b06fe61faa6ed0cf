"""Qin's genetic crawler: fit pages survive, the links that they share are offspring, and mutants come from afar."""

from collections.abc import Sequence

import numpy as np
from pydantic import PositiveInt

from focused.records.terms import Arrays, Floats, Ints
from focused.strategies import Candidates, CrawlView, Evidence, Layout, Links, Strategy, Visit
from focused.strategies.common import Share, fetched_neighbours, membership

_POOL_SIZE = 512
_MUTANT, _OFFSPRING = 2.0, 1.0


class Genetic(Strategy):
    """The links of pages that did not survive go last, so that the crawl never dies out."""

    layout = Layout(sums=("crossover",), maxima=("fitness",))

    def __init__(self, population: PositiveInt = 32, mutation: Share = 0.05, content: Share = 0.8) -> None:
        """`content` is the share of a page's fitness that comes from its text; the rest is from its links."""
        self.population = population
        self.mutation = mutation
        self.content = content
        self._fitnesses: Floats = np.zeros(0)  # of the latest pages
        self._far: Ints = np.zeros(0, np.int64)  # a sample of the links of pages that did not survive
        self._mutants: Ints = np.zeros(0, np.int64)

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        if visits[-1].number // self.population == (visits[0].number - 1) // self.population:
            return False
        far = np.setdiff1d(self._far, np.fromiter(crawl.verdicts(self._far.tolist()), np.int64))
        count = int(crawl.random.binomial(self.population, self.mutation))
        if crawl.topic.other_starts:  # searches give half, so that mutation goes on when they have no more
            self.search_results_wanted, count = count - count // 2, count // 2
        count = min(count, len(far))
        self._far, self._mutants = far, crawl.random.choice(far, count, replace=False)
        return bool(count)

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        content = membership([visit.verdict.score for visit in links.visits], crawl)
        neighbours, relevant = fetched_neighbours(links.visits, crawl)
        fitness = self.content * content + (1 - self.content) * relevant / (neighbours + 1)
        self._fitnesses = np.concatenate([self._fitnesses, fitness])[-max(self.population, len(fitness)) :]
        # Roulette selection: the chance to survive is in proportion to fitness.
        survives = crawl.random.random(len(fitness)) * self._fitnesses.max() < fitness
        far = [link.key for link, source in zip(links.links, links.source, strict=True) if not survives[source]]
        self._far = crawl.random.permutation(np.concatenate([self._far, np.array(far, np.int64)]))[:_POOL_SIZE]
        return self.layout.build(
            len(links), crossover=links.from_visits(fitness * survives), fitness=links.from_visits(fitness)
        )

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        crossover, fitness = candidates.evidence["crossover"], candidates.evidence["fitness"].clip(min=0)
        bred = np.where(crossover > 0, _OFFSPRING + crossover / (crossover + 1), fitness)
        return np.where(np.isin(np.array(candidates.keys, np.int64), self._mutants), _MUTANT, bred)

    def state(self) -> Arrays:
        return {"fitnesses": self._fitnesses, "far": self._far, "mutants": self._mutants}

    def restore(self, state: Arrays) -> None:
        self._fitnesses = np.asarray(state["fitnesses"], np.float64)
        self._far, self._mutants = np.asarray(state["far"], np.int64), np.asarray(state["mutants"], np.int64)
