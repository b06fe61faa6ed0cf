"""How a crawl is doing."""

from fastapi import APIRouter

from focused.dashboard.api.shared import Limit, OneCrawl, OneTopic
from focused.service.overview import HarvestPoint, HostRanking, QueuedLink, Weight, harvest, queue_head, rank_hosts

router = APIRouter(prefix="/crawls/{crawl}", tags=["Watch"])


@router.get("/harvest")
def get_harvest(crawl: OneCrawl, topic: OneTopic) -> list[HarvestPoint]:
    """Relevant pages against pages fetched, by the latest verdicts."""
    with crawl.store.read() as db:
        return harvest(db, topic)


@router.get("/hosts")
def get_hosts(crawl: OneCrawl, topic: OneTopic, limit: Limit = 5) -> HostRanking:
    """The hosts that gave the most relevant pages beyond the crawl's own rate, and those furthest below it."""
    with crawl.store.read() as db:
        return rank_hosts(db, topic, limit)


@router.get("/queue")
def get_queue(crawl: OneCrawl, topic: OneTopic, limit: Limit = 5) -> list[QueuedLink]:
    """The best links that wait, with the strategy's reasons."""
    with crawl.store.read() as db:
        return queue_head(db, topic, limit)


@router.get("/words")
def get_words(crawl: OneCrawl, topic: OneTopic, limit: Limit = 24) -> list[Weight]:
    """The words that mean the topic most to its classifier."""
    with crawl.store.read() as db:
        return crawl.judges.learned_words(db, topic)[:limit]
