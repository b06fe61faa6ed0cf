"""How a crawl is doing."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from focused.crawl.blocks import list_blocks
from focused.crawl.setup.definitions import stored_analyser
from focused.crawl.topic_state import stored_judge
from focused.dashboard.api.shared import Limit, OneCrawl, OneTopic
from focused.service.explain import Explainer, Explanation
from focused.store.overview import OverviewQueries

router = APIRouter(prefix="/crawls/{crawl}", tags=["Watch"])

_CURVE_POINTS = 200
_PAGES_FOR_SPELLING, _MOST_WORDS = 30, 200


class HarvestPoint(BaseModel):
    fetched: int
    relevant: int


class Host(BaseModel):
    host: str
    fetched: int
    relevant: int


class Hosts(BaseModel):
    best: list[Host]
    worst: list[Host]
    blocked: list[str]


class Weight(BaseModel):
    name: str
    weight: float


class QueuedLink(BaseModel):
    url: str
    score: float | None = Field(description="Null for what goes before every link, such as a seed.")
    anchor: str
    found_on: str | None = Field(description="The title of the page that links to it, or else its URL.")
    note: str | None = Field(description="Why the score does not decide.")
    reasons: list[Weight]


@router.get("/harvest")
def get_harvest(crawl: OneCrawl, topic: OneTopic) -> list[HarvestPoint]:
    """Relevant pages against pages fetched, by the latest verdicts."""
    with crawl.store.read() as db:
        points = OverviewQueries(db.connection).harvest(topic.name, _CURVE_POINTS)
    return [HarvestPoint(fetched=fetched, relevant=relevant) for fetched, relevant in points]


@router.get("/hosts")
def get_hosts(crawl: OneCrawl, topic: OneTopic, limit: Limit = 5) -> Hosts:
    """The hosts that gave the most relevant pages beyond the crawl's own rate, and those furthest below it."""
    with crawl.store.read() as db:
        overview = OverviewQueries(db.connection)
        hosts = [Host(**each._asdict()) for each in overview.hosts(topic.name)]
        blocked = list(dict(list_blocks(db)))
    fetched, relevant = sum(host.fetched for host in hosts), sum(host.relevant for host in hosts)
    hosts.sort(key=lambda host: (host.fetched * relevant - host.relevant * fetched, -host.fetched, host.host))
    best = [host for host in hosts if host.relevant and host.relevant * fetched >= host.fetched * relevant]
    worst = hosts[len(best) :][::-1] if best else hosts
    return Hosts(best=best[:limit], worst=worst[:limit], blocked=blocked)


@router.get("/queue")
def get_queue(crawl: OneCrawl, topic: OneTopic, limit: Limit = 5) -> list[QueuedLink]:
    """The best links that wait, with the strategy's reasons."""
    with crawl.store.read() as db:
        return [_queued(each) for each in Explainer(db, topic.name).queue_head(limit)]


@router.get("/words")
def get_words(crawl: OneCrawl, topic: OneTopic, limit: Limit = 24) -> list[Weight]:
    """The words that mean the topic most to its classifier."""
    with crawl.store.read() as db:
        learned = db.topics.progress(topic.name, "classifier")
        revision, words = crawl.learned_words.get(topic.name, (0, []))
        is_stale = learned is not None and (learned.revision != revision or not words)
        if is_stale and (judge := stored_judge(db, topic, stored_analyser(db))):
            best = db.pages.get_many(db.verdicts.best([topic.name], False, _PAGES_FOR_SPELLING))
            words = judge.classifier.learned_words([page.page() for page in best.values()], _MOST_WORDS) if best else []
            crawl.learned_words[topic.name] = (judge.revision, words)
    return [Weight(name=word, weight=round(weight, 4)) for word, weight in words[:limit]]


def _queued(link: Explanation) -> QueuedLink:
    standing, parent = link.topics[0], link.path[-1] if link.path else None
    return QueuedLink(
        url=link.url,
        score=standing.link_score,
        anchor=parent.anchor if parent else "",
        found_on=(parent.title or parent.url) if parent else None,
        note=standing.note,
        reasons=[Weight(name=name, weight=round(weight, 4)) for name, weight in standing.evidence],
    )
