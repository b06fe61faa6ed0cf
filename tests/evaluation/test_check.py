import numpy as np
import pytest

from focused.evaluation import check_strategy
from focused.records.errors import FocusedError
from focused.strategies import Layout, Strategy
from focused.strategies.registry import STRATEGIES


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy(name):
    check_strategy(name)


@pytest.mark.parametrize(("name", "options"), [("pagerank", {"topical": True}), ("distiller", {"focus": "hard"})])
def test_variants(name, options):
    check_strategy(name, **options)


class Sound(Strategy):
    layout = Layout(sums=("links",), maxima=("best",))

    def observe(self, links, crawl):
        return self.layout.build(len(links), links=1, best=1)

    def score(self, candidates, crawl):
        return candidates.evidence["links"]


class Forgetful(Sound):
    pages = 0

    def learn(self, visits, crawl):
        self.pages += len(visits)

    def score(self, candidates, crawl):
        return candidates.evidence["links"] + self.pages


class Wild(Sound):
    def score(self, candidates, crawl):
        return np.random.default_rng().random(len(candidates))


class Relative(Sound):
    def score(self, candidates, crawl):
        return np.full(len(candidates), len(candidates))


class Gloomy(Sound):
    def score(self, candidates, crawl):
        return -candidates.evidence["links"]


class NeedsLinks(Sound):
    def score(self, candidates, crawl):
        return candidates.evidence["best"]


class Meddling(Sound):
    def score(self, candidates, crawl):
        candidates.evidence.values[:] += 1
        return candidates.evidence["links"]


def test_a_class_can_be_checked():
    check_strategy(Sound)


@pytest.mark.parametrize(
    ("strategy", "rule"),
    [
        (Forgetful, "after a restart"),
        (Wild, "crawl.random"),
        (Relative, "its batch"),
        (Gloomy, "followed no link"),
        (NeedsLinks, "finite score"),
        (Meddling, "change the evidence"),
    ],
)
def test_it_names_the_rule_that_is_broken(strategy, rule):
    with pytest.raises((AssertionError, FocusedError), match=rule):
        check_strategy(strategy)
