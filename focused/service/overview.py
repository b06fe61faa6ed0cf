"""How a topic's crawl is doing: its harvest, its hosts, its queue and what it has learned."""

from pydantic import BaseModel, Field, SkipValidation

from focused.crawling.blocks import list_blocks
from focused.crawling.setup.definitions import stored_analyser
from focused.crawling.topic_state import stored_judge
from focused.service.explain import Explainer, Explanation
from focused.store import Database
from focused.store.overview import HostYield, OverviewQueries
from focused.topics.topic import Topic

_CURVE_POINTS = 200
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


class LearnedWords:
    """Finding them loads the classifier, so they are kept until it is refitted."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[int, list[tuple[str, float]]]] = {}  # topic: revision, words

    def of(self, db: Database, topic: Topic) -> list[Weight]:
        learned = db.topics.progress(topic.name, "classifier")
        revision, words = self._known.get(topic.name, (0, []))
        is_stale = learned is not None and (learned.revision != revision or not words)
        if is_stale and (judge := stored_judge(db, topic, stored_analyser(db))):
            best = db.pages.get_many(db.verdicts.best([topic.name], False, _PAGES_FOR_SPELLING))
            words = judge.classifier.learned_words([page.page() for page in best.values()], _MOST_WORDS) if best else []
            self._known[topic.name] = (judge.revision, words)
        return [Weight(name=word, weight=round(weight, 4)) for word, weight in words]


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
