"""Proposing seeds: a short crawl into a store that is thrown away."""

from collections.abc import Iterator, Mapping
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, Self, cast

from scrapy.crawler import Crawler

from focused.crawling.hooks import RequestSource
from focused.features.engines.fields import EngineFields, EngineOptions
from focused.features.engines.proposing import Proposing
from focused.frontier.addresses import name_of
from focused.records.entry import State
from focused.records.errors import FocusedError
from focused.scrapy_ext.running import run_named
from focused.spiders.topic import TopicSpider
from focused.store import Database, Store
from focused.topics.plan import make_plan

_PAGES_FOR_ONE, _LEAST_PAGES = 5, 30
# Results are checked in the merged order, and nothing is followed from them.
_NO_CRAWL = {"seeds": [], "strategy": "breadth-first", "strategy_options": {}, "min_link_score": 0, "max_depth": 1}


def propose_seeds(arguments: Mapping[str, Any], limit: int, settings: Mapping[str, str]) -> list[dict[str, Any]]:
    """A process can do this only once."""
    with TemporaryDirectory() as folder:
        topics = make_plan({**arguments, "store": folder}).topics
        if not topics:
            raise FocusedError("name a topic: give a topic file, keywords or examples")
        if not EngineFields.of(topics[0]).engines:
            raise FocusedError(
                "no search engine is asked unless you name it: give --engines searxng=URL or mediawiki=URL"
            )
        ProposingSpider.wanted, ProposingSpider.own_seeds = limit, topics[0].seeds
        budget = {"max_pages": max(limit * _PAGES_FOR_ONE, _LEAST_PAGES) + len(topics[0].examples)}
        run_named(f"{__name__}.ProposingSpider", {**budget, **arguments, **_NO_CRAWL, "store": folder}, settings)
        with Store.open(folder) as store, store.read() as db:
            if rows := ProposingSpider.proposing.proposals(db):
                return rows
            raise FocusedError(_why_none(db))


def _why_none(db: Database) -> str:
    lost = db.queue.count_by_reason(State.SKIPPED) | db.queue.count_by_reason(State.FAILED)
    counts = [f"{db.pages.count()} pages checked", *(f"{count} × {reason}" for reason, count in lost.items())]
    return f"the search engines found no page that is on the topic ({'; '.join(counts)})"


class ProposingSpider(TopicSpider):
    name = "proposing"
    custom_settings = {"EXTENSIONS": {"focused.scrapy_ext.progress.Progress": None}}
    wanted: ClassVar[int]
    own_seeds: ClassVar[list[str]]
    proposing: ClassVar[Proposing]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawl = spider.focused.crawl
        cls.proposing = Proposing(crawl.active[0], cls.wanted, cast(EngineOptions, crawl.options).max_engine_requests)
        crawl.hooks[:] = [cls.proposing, *(hook for hook in crawl.hooks if not isinstance(hook, RequestSource))]
        for seed in cls.own_seeds:  # they are not fetched, but open the same addresses as in the topic's crawl
            crawl.guard.trust(name_of(seed))
        return spider

    def follow_page(self, response: Any) -> Iterator[Any]:
        return iter(())

    def closed(self, reason: str) -> None:
        self.focused.crawl.store.close()
