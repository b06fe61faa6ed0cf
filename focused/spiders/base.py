"""The base class that gives a spider focus, politeness, revisits, resume and the store."""

import time
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from focused import settings as defaults
from focused.crawl.crawl import Crawl
from focused.crawl.setup.definitions import check_flags, check_topic
from focused.frontier.robots import product_token
from focused.items import PageItem
from focused.records.feature import parts
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.handlers.tls import tls_context
from focused.scrapy_ext.notifier import receivers_of
from focused.scrapy_ext.session import Session
from focused.store import Store
from focused.topics.fields import field_name, validate
from focused.topics.files import read_examples
from focused.topics.plan import Arguments, Plan, make_plan
from focused.topics.topic import Topic


class FocusedSpider(Spider):
    """Any argument of `focused crawl` may be a class attribute: `keywords`, `topic`, `delay`, `allowed_domains`."""

    session: Session
    clock = staticmethod(time.time)

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """Bring our components into any project. What the project has set itself stays."""
        for name in filter(str.isupper, dir(defaults)):
            value = getattr(defaults, name)
            if f"{name}_BASE" in settings:  # as a base, so that a spider's own components add to ours
                settings.set(f"{name}_BASE", settings.getdict(f"{name}_BASE") | value, "addon")
            elif name == "SCHEDULER":
                settings.set(name, value, "spider")
            else:
                settings.set(name, value, "addon")
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        ours = {name: kwargs.pop(name) for name in list(kwargs) if cls._is_crawl_argument(name)}
        spider = super().from_crawler(crawler, *args, **kwargs)
        plan = make_plan(ours, spider.default_arguments())
        spider.check_plan(plan)
        for preflight in parts("preflight"):
            preflight(plan.topics or [validate(Topic, plan.changes)], crawler.settings)
        if crawler.settings["FOCUSED_CERTIFICATES"]:
            tls_context(crawler.settings)
        if plan.options.refresh or plan.options.watch:
            receivers_of(crawler.settings)
        store = Store.open(plan.store, create=bool(plan.topics))
        try:
            store.claim()
            agent = product_token(crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"] or "")
            choose = load_object(crawler.settings["SCHEDULER"]).choose_strategy
            crawl = Crawl(store, plan, spider.name, agent, cls.clock, class_path=_path(cls), choose_strategy=choose)
            spider.session = Session(crawl, spider)
        except BaseException:
            store.close()
            raise
        return spider

    @classmethod
    def _is_crawl_argument(cls, name: str) -> bool:
        """Other arguments become attributes, as in any spider. A near miss is taken for ours, and so reported."""
        if field_name(name) in Arguments.model_fields:
            return True
        return not hasattr(cls, name) and bool(get_close_matches(name, Arguments.model_fields, cutoff=0.85))

    def default_arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Arguments.model_fields if hasattr(self, name)}

    def check_plan(self, plan: Plan) -> None:
        """Raise FocusedError for a crawl that cannot work, before a store is made for it."""
        # In a store that exists, a topic is whole only with what is stored of it, and is checked then.
        for topic in plan.topics if plan.topics and not Store.exists(plan.store) else ():
            check_topic(topic)
            check_flags(topic, plan.changes)
            read_examples(topic)

    def parse(self, response: Response, **kwargs: Any) -> Any:
        return self.follow_page(response)

    def follow_page(self, response: Response) -> Iterator[PageItem]:
        """`yield from` this in a callback to have all the page's links scored and followed to `parse`.

        Every page is judged and stored, with this or without.
        """
        fetch = Fetch.of(response.request) if response.request else None
        if fetch and fetch.outcome.analysis:
            yield PageItem.of(fetch.outcome.analysis)


def _path(spider: type[Spider]) -> str:
    return f"{spider.__module__}:{spider.__qualname__}"
