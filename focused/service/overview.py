"""How a topic's crawl is doing: its harvest, its hosts, its queue and what it has learned."""

import time
from datetime import datetime

from pydantic import BaseModel, Field, SkipValidation

from focused.classifiers.judge import Judge
from focused.crawling.blocks import list_blocks
from focused.crawling.setup.definitions import stored_analyser
from focused.crawling.topic_state import stored_judge
from focused.records.reasons import NOT_KNOWN
from focused.service.events import moment
from focused.service.explain import Explainer, Explanation
from focused.store import Database
from focused.store.overview import HostYield, OverviewQueries
from focused.topics.topic import Topic

_CURVE_POINTS = 200
_YEAR = 365 * 86400
_PAGES_FOR_SPELLING, _MOST_WORDS = 30, 200


class HarvestPoint(BaseModel):
    fetched: int
    relevant: int


class HostRanking(BaseModel):
    best: list[HostYield]
    worst: list[HostYield]
    blocked: list[str]


class Weight(BaseModel):
    name: str
    weight: float


class QueuedLink(BaseModel):
    url: str
    score: float | None = Field(description="Null for what goes before every link, such as a seed.")
    anchor: str
    found_on: str | None = Field(description="The title of the page that links to it, or else its URL.")
    note: SkipValidation[str | None] = Field(description="Why the score does not decide.")
    reasons: list[Weight]


class Wait(BaseModel):
    host: str
    reason: SkipValidation[str]
    links: int
    next_try: datetime


class Judges:
    """Loading a classifier is slow, so each is kept until it is refitted, with the words that it has learned."""

    def __init__(self) -> None:
        self._judges: dict[str, Judge] = {}
        self._words: dict[str, list[tuple[str, float]]] = {}

    def of(self, db: Database, topic: Topic) -> Judge | None:
        learned, known = db.topics.progress(topic.name, "classifier"), self._judges.get(topic.name)
        is_stale = learned is not None and not (known and known.revision == learned.revision)
        if is_stale and (known := stored_judge(db, topic, stored_analyser(db))):
            self._judges[topic.name], self._words[topic.name] = known, []
        return known

    def learned_words(self, db: Database, topic: Topic) -> list[Weight]:
        if (judge := self.of(db, topic)) and not self._words.get(topic.name):
            best = db.pages.get_many(db.of(OverviewQueries).surest(topic.name, _PAGES_FOR_SPELLING, 0))
            pages = [page.page() for page in best.values()]
            self._words[topic.name] = judge.classifier.learned_words(pages, _MOST_WORDS) if pages else []
        return [Weight(name=word, weight=round(weight, 4)) for word, weight in self._words.get(topic.name, [])]


def waits(db: Database, limit: int = 8) -> list[Wait]:
    """For whom the crawl waits, why, and until when."""
    resting, found = db.hosts.backing_off(now := time.time()), []
    for host, reason, links, due in db.of(OverviewQueries).waits(now, limit):
        when = moment(min(max(due, resting.get(host, 0)), now + _YEAR))
        found.append(Wait(host=host, reason=(reason or NOT_KNOWN).words(), links=links, next_try=when))
    return found


def harvest(db: Database, topic: Topic) -> list[HarvestPoint]:
    points = db.of(OverviewQueries).harvest(topic.name, _CURVE_POINTS)
    return [HarvestPoint(fetched=fetched, relevant=relevant) for fetched, relevant in points]


def rank_hosts(db: Database, topic: Topic, limit: int) -> HostRanking:
    hosts, blocked = db.of(OverviewQueries).hosts(topic.name), list(dict(list_blocks(db)))
    fetched, relevant = sum(host.fetched for host in hosts), sum(host.relevant for host in hosts)
    hosts.sort(key=lambda host: (host.fetched * relevant - host.relevant * fetched, -host.fetched, host.host))
    best = [host for host in hosts if host.relevant and host.relevant * fetched >= host.fetched * relevant]
    worst = hosts[len(best) :][::-1] if best else hosts
    return HostRanking(best=best[:limit], worst=worst[:limit], blocked=blocked)


def queue_head(db: Database, topic: Topic, limit: int) -> list[QueuedLink]:
    return [_queued(each) for each in Explainer(db, topic.name).queue_head(limit)]


def _queued(link: Explanation) -> QueuedLink:
    assessment, parent = link.topics[0], link.path[-1] if link.path else None
    return QueuedLink(
        url=link.url,
        score=assessment.link_score,
        anchor=parent.anchor if parent else "",
        found_on=(parent.title or parent.url) if parent else None,
        note=assessment.note,
        reasons=[Weight(name=name, weight=round(weight, 4)) for name, weight in assessment.evidence],
    )
