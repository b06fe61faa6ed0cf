"""Judges a URL by all the links to it, and learns from each fetch what such links are worth."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field
from scipy.special import expit

from focused.graph.link_graph import look_up
from focused.records.reason import Message
from focused.records.terms import Arrays, Floats
from focused.strategies import Candidates, CrawlView, Evidence, Links, Strategy, Visit
from focused.strategies.learning import link_features
from focused.strategies.learning.arms import ARM_KINDS, Arms
from focused.strategies.learning.features import DENSE, KIND, Features, features_of
from focused.strategies.learning.letdowns import Letdowns
from focused.strategies.learning.link_features import KIND_SHIFT, FeatureKind, sparse_ids
from focused.strategies.learning.patience import Patience
from focused.strategies.learning.prior import shipped_prior
from focused.strategies.learning.regression import Regression

_HISTORY = 2000
# A fit reads the history, so it waits until the crawl has grown by a share of that: its cost a page stays constant.
# A young crawl finds less when it waits for 25%, and no more when it waits for only 3%.
_GROWTH, _LEAST_GROWTH = 0.1, 8
_SETTLED, _SETTLED_GROWTH = 500, 0.25
_SURE, _PAID = 0.8, 0.4
_LEAD_WORTH = 0.5  # of a relevant page that is only revealed: it must still be recognised, and fetched
_VERDICT_SHARES = slice(len(DENSE), len(DENSE) + 3)  # the inputs that add up to the regression's verdict
# A site's front page may show nothing of a topic that fills its archive. So the index pages of a site that is hardly
# known are worth a look: so many relevant pages, and half as many after so many fetches there.
_SURVEY_LEADS, _SURVEY_FETCHES = 0.3, 4
_NAMES_AN_INDEX, _PAGE_NUMBER = map(list(DENSE).index, ("names_an_index", "page_number"))
_HOST_TRIES = len(DENSE) + Regression.COLUMNS + Arms.column(FeatureKind.HOST, "tries")
_STEEPNESS = 6.0  # from such a verdict to log odds
_PLACES = Message("how links from such places turned out")
_WORDS = Message("how links with these anchor words turned out")
_LEADS = Message("what links like it have led to")
_FOR_THIS_TOPIC = Message("how links with such evidence turned out")
_MEASURE_NAMES = [Message("how often such places were tried"), KIND, _PLACES, _LEADS, _LEADS]
# What each of `Learning.inputs` tells.
_INPUT_NAMES = [
    *(name for name, _ in DENSE.values()),
    *(_FOR_THIS_TOPIC, _PLACES, _WORDS, _LEADS, _LEADS, _LEADS),
    *_MEASURE_NAMES * len(ARM_KINDS),
    *[Message("how the crawl is doing")] * 3,
]


class Outlook(NamedTuple):
    """For each URL."""

    chance: Floats  # that it is a page to keep
    leads: Floats  # how many relevant pages it will reveal that are not known yet


class Learning(Strategy):
    layout = link_features.LAYOUT
    version = 2
    scores_are_proportional = True

    def __init__(self, patience: Annotated[int, Field(ge=0, le=_HISTORY)] = 100) -> None:
        """`patience`: a host is given up after this many pages without a relevant one. 0 never gives up."""
        self._regression, self._arms, self._patience = Regression(), Arms(), Patience(patience)
        self._letdowns = Letdowns()
        self._progress = np.array([1.0, 0.0, 0.0])  # how lost the crawl is, its harvest rate, and its share of lists
        self._near_misses = 0.0  # the scores of the articles that were not kept, added up
        self._fitted_on = 0

    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        return link_features.observe(links, crawl.classifier)

    def look_back(self, links: Links, scores: Floats) -> Evidence:
        return link_features.look_back(links, scores)

    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        features = features_of(candidates.evidence)
        worth = _worth(self.outlook(self.inputs(features))) * self._letdowns.trust(features)
        return np.where(self._patience.is_given_up(candidates.evidence), -1.0, worth)

    def inputs(self, features: Features) -> Floats:
        """What the links say, what the crawl has learned of such links, and how it is doing."""
        learned = [self._regression.predict(features), self._arms.look_up(features)]
        return np.hstack([features.dense, *learned, np.tile(self._progress, (len(features.dense), 1))])

    def outlook(self, inputs: Floats) -> Outlook:
        """The network knows other sites' habits, and the regression only this crawl's. Each has half the say."""
        odds, leads = shipped_prior().predict(inputs)
        own_odds = _STEEPNESS * (inputs[:, _VERDICT_SHARES].sum(axis=1) - 0.5)
        is_index = inputs[:, _NAMES_AN_INDEX] * (inputs[:, _PAGE_NUMBER] == 0)
        survey = _SURVEY_LEADS * is_index / (1 + np.expm1(3 * inputs[:, _HOST_TRIES]) / _SURVEY_FETCHES)
        return Outlook(expit((odds + own_odds) / 2), leads + survey)

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        growth = _GROWTH if self._fitted_on < _SETTLED else _SETTLED_GROWTH
        if crawl.fetched - self._fitted_on < max(growth * min(self._fitted_on, _HISTORY), _LEAST_GROWTH):
            return False
        return self.relearn(crawl)

    def relearn(self, crawl: CrawlView) -> bool:
        self._fitted_on = crawl.fetched
        history, verdicts = crawl.history(_HISTORY)
        # A seed was not chosen, and so tells nothing about choosing.
        chosen = np.flatnonzero(history.evidence["host"] >= 0).tolist()
        if not chosen:
            return False
        fetched, verdicts = history.evidence.take(chosen), [verdicts[at] for at in chosen]
        scores, are_kept = np.array([(verdict.score, verdict.relevant) for verdict in verdicts]).T
        lists = fetched["was_list"].clip(min=0)
        rewards = scores * np.maximum(are_kept, (1 - lists) * (scores < crawl.topic.threshold))
        features = features_of(fetched)
        found = _found_through([history.keys[at] for at in chosen], features, rewards)
        leads = fetched["revealed_worth"].clip(min=0) + found
        self._letdowns.fit(features, np.maximum(rewards, found) >= _PAID)
        self._regression.fit(features, rewards, leads / (1 + leads))
        self._arms.fit(features, fetched, rewards)
        self._near_misses = float(rewards @ (1 - are_kept))
        self._patience.fit(fetched, verdicts)
        self._progress = np.array([1 / (1 + np.sum(rewards > _SURE)), *np.sum([rewards, lists], 1) / (len(lists) + 4)])
        return True

    def explain(self, candidate: Candidates, crawl: CrawlView) -> list[tuple[str, float]]:
        """From an ordinary link to this one, a group of inputs at a time, so that the reasons add up to its score."""
        features = features_of(candidate.evidence)
        own, names = self.inputs(features)[0], np.array(_INPUT_NAMES, object)
        reasons = [Message("what an ordinary link is worth"), *dict.fromkeys(_INPUT_NAMES)]
        steps = np.array(
            [np.where(np.isin(names, reasons[: at + 1]), own, shipped_prior().usual) for at in range(len(reasons))]
        )
        shares = dict(zip(reasons, np.diff(_worth(self.outlook(steps)), prepend=0).tolist(), strict=True))
        lost = (1 - float(self._letdowns.trust(features)[0])) * sum(shares.values())
        shares[Message("its place or its anchor words have brought nothing lately")] = -lost
        if self._patience.is_given_up(candidate.evidence)[0]:
            shares[Message("the host was given up: it had no relevant page")] = -1.0
        return sorted((each for each in shares.items() if abs(each[1]) >= 0.0005), key=lambda each: -abs(each[1]))

    def pages_left(self, queued: Candidates, share: float, found: int) -> float:
        return shipped_prior().pages_left(self.prospects(queued.evidence, share, found)) if len(queued) else 0.0

    def prospects(self, queued: Evidence, share: float, found: int) -> Floats:
        """The sure relevant pages in the queue; then those behind it, the near misses, the lists, and those found."""
        chance, leads = self.outlook(self.inputs(features_of(queued)))
        return np.array([chance @ chance / share, leads.sum() / share, self._near_misses, self._progress[2], found, 1])

    def state(self) -> Arrays:
        own: Arrays = {"progress": self._progress, "fitted_on": np.array(self._fitted_on)}
        own["near_misses"] = np.array(self._near_misses)
        return self._regression.state() | self._arms.state() | self._patience.state() | self._letdowns.state() | own

    def restore(self, state: Arrays) -> None:
        for part in (self._regression, self._arms, self._patience, self._letdowns):
            part.restore(state)
        self._progress, self._fitted_on = np.asarray(state["progress"]), int(state["fitted_on"])
        self._near_misses = float(state["near_misses"])


def _worth(outlook: Outlook) -> Floats:
    """Relevant pages for each fetch, over the URL and the pages that it reveals. Never 0: any link may be the way."""
    revealed = _LEAD_WORTH * outlook.leads
    return np.asarray((outlook.chance + revealed) / (1 + revealed))


def _found_through(keys: Sequence[int], features: Features, rewards: Floats) -> Floats:
    """For each fetched page, the rewards of those that it was the first to link to."""
    is_parent = features.sparse >> KIND_SHIFT == FeatureKind.PARENT
    children, firsts = np.unique(features.rows[is_parent], return_index=True)
    parents, places = np.unique(features.sparse[is_parent][firsts], return_inverse=True)
    sums = np.bincount(places, rewards[children] ** 2).astype(float)
    return look_up(parents.astype(np.int64), sums, sparse_ids(FeatureKind.PARENT, keys))
