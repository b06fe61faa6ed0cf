"""One check that every strategy must pass."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from focused.crawling.topic_state import TopicState, View
from focused.evaluation.archive import Archive, Kept
from focused.evaluation.replay import Replay, Trial, replay
from focused.pages.parse import parse
from focused.records.page import Download
from focused.records.terms import Floats
from focused.records.urls import fingerprint
from focused.store import Database
from focused.strategies import Candidates, Strategy
from focused.topics.topic import Topic

_PAGES, _FIRST_RUN, _SECOND_RUN = 90, 24, 7
_SUBJECTS = (
    ("bird", "nest", "plumage", "feather", "wing", "egg", "候鸟"),
    ("train", "station", "railway", "track", "ticket", "engine", "铁路"),
    ("bread", "oven", "flour", "recipe", "salt", "yeast", "面包"),
)


class _SmallWeb(Archive):
    """Three subjects on four hosts, with empty pages, dead ends, dead links and links without words."""

    def __init__(self) -> None:
        super().__init__()
        self.urls = [f"http://site{n % 4}.test/{_SUBJECTS[n % 3][n % 6]}/{n}" for n in range(_PAGES)]
        self._numbers = {fingerprint(url): number for number, url in enumerate(self.urls)}

    def read(self, key: int) -> Kept | None:
        if (number := self._numbers.get(key)) is None or number % 17 == 16:
            return None
        random, body = Random(number), ""
        if number % 11 != 10:
            body += f"<p>{' '.join(random.choices(_SUBJECTS[number % 3], k=30))}</p>"
        for step in random.choices([1, 2, 3, 3, 6, 9, 15, 20, 33], k=0 if number % 13 == 12 else 6):
            target = (number + step) % _PAGES
            body += f'<p><a href="{self.urls[target]}">{random.choice(["", *_SUBJECTS[target % 3]])}</a></p>'
        download = Download(self.urls[number], 200, {"content-type": "text/html"}, body.encode())
        return Kept(download, parse(download))


def check_strategy(strategy: type[Strategy] | str, **options: Any) -> None:
    """Crawl a small web with a strategy, given as a class, a name or a dotted path. Raises where it breaks a rule."""
    name = strategy if isinstance(strategy, str) else f"{strategy.__module__}:{strategy.__qualname__}"
    web = _SmallWeb()
    topic = {"keywords": ["bird", "nest", "候鸟"], "seeds": web.urls[:2], "strategy": name, "strategy_options": options}
    trial = Trial(Topic.model_validate(topic))
    with trial.new_store() as store:
        first = Replay(web, store, _FIRST_RUN)
        fetched = first.run().fetched
        _require(len(fetched) > len(trial.topic.seeds), "it followed no link: a negative score is never fetched")
        again = replay(web, trial, _FIRST_RUN).fetched
        _require(fetched == again, "two runs differ: take all chance from crawl.random")
        second = Replay(web, store, _SECOND_RUN, seed=1)
        with store.read() as db:
            _check_scores(db, first.crawl.topics[0], second.crawl.topics[0])
        second.run()


def _check_scores(db: Database, before: TopicState, restarted: TopicState) -> None:
    # A seed, or a URL from a sitemap, has no evidence.
    unlinked = Candidates([1], ["http://site0.test/"], ["site0.test"], [0], before.strategy.layout.blank(1))
    _require(np.isfinite(_scores(db, before, unlinked)).all(), "a URL that nothing links to needs a finite score too")
    for rows, urls, depths, *_ in db.evidence.waiting(before.name):
        queued = before.candidates(rows, urls, depths)
        evidence, scores = queued.evidence.pack(), _scores(db, before, queued)
        _require(queued.evidence.pack() == evidence, "score must not change the evidence")
        same = np.allclose(scores, _scores(db, restarted, queued))
        _require(same, "scores differ after a restart: state and restore must carry all that was learned")
        if before.random.random() == np.random.default_rng(0).random():  # it drew nothing
            alone = [_scores(db, before, _some(queued, [row]))[0] for row in range(min(len(queued), 5))]
            _require(np.allclose(alone, scores[:5]), "a URL's score must not depend on the others in its batch")
        reasons = before.strategy.explain(_some(queued, [0]), View(db, before, db.pages.count()))
        named = all(isinstance(name, str) and isinstance(value, int | float) for name, value in reasons)
        _require(named, "explain must give pairs of a name and a number")


def _scores(db: Database, topic: TopicState, candidates: Candidates) -> Floats:
    topic.random = np.random.default_rng(0)
    return np.array(topic.strategy.score(candidates, View(db, topic, db.pages.count())), np.float64)


def _some(candidates: Candidates, rows: Sequence[int]) -> Candidates:
    columns: dict[str, Any] = {
        name: [getattr(candidates, name)[row] for row in rows] for name in ("keys", "urls", "hosts", "depths")
    }
    return replace(candidates, evidence=candidates.evidence.take(rows), **columns)


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)
