"""The base class that gives a spider focus, politeness, revisits, resume and the store."""

import time
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings

from focused.items import PageItem
from focused.scrapy_ext import stock
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.opening import check_new_topics, open_session
from focused.scrapy_ext.session import Role, Session
from focused.spiders.rules import Rule
from focused.topics.fields import field_name
from focused.topics.plan import Arguments, Plan, make_plan


class FocusedSpider(Spider):
    """Any argument of `focused crawl` may be a class attribute: `keywords`, `topic`, `delay`, `allowed_domains`."""

    focused: Session
    clock = staticmethod(time.time)
    # A rule is `css(...)`, `xpath(...)`, `regex(...)`, a function of a Selector, or a constant string.
    fields: Mapping[str, Rule | str] = {}  # of the item that a page gives

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        stock.install(settings, is_guest=False)
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        ours = {name: kwargs.pop(name) for name in list(kwargs) if cls._is_crawl_argument(name)}
        spider = super().from_crawler(crawler, *args, **kwargs)
        plan = make_plan(ours, stock.options_from(crawler.settings, spider) | spider.default_arguments())
        spider.check_plan(plan)
        has_callbacks = (
            cls.parse is not FocusedSpider.parse or cls.start is not Spider.start or cls._parse is not Spider._parse
        )
        spider.focused = open_session(
            spider, plan, Role.ITEMS if has_callbacks or cls.fields else Role.PAGES, cls.clock
        )
        return spider

    @classmethod
    def _is_crawl_argument(cls, name: str) -> bool:
        """Other arguments become attributes, as in any spider. A near miss is taken for ours, and so reported."""
        if field_name(name) in Arguments.model_fields:
            return True
        return not hasattr(cls, name) and bool(get_close_matches(name, Arguments.model_fields, cutoff=0.85))

    def default_arguments(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in Arguments.model_fields.keys() - {"project"} if hasattr(self, name)
        }

    def check_plan(self, plan: Plan) -> None:
        """Raise FocusedError for a crawl that cannot work, before a store is made for it."""
        check_new_topics(plan)

    def parse(self, response: Response, **kwargs: Any) -> Any:
        yield from self.follow_page(response)
        if self.fields and isinstance(response, HtmlResponse):
            found = {name: rule(response.selector) for name, rule in self.fields.items() if callable(rule)}
            fetch = Fetch.of(response.request) if response.request else None
            is_list = fetch and fetch.outcome.analysis and fetch.outcome.analysis.page.page_type == "list"
            # A list has a heading too, and is no item for that alone.
            if (all if is_list else any)(value not in (None, "") for value in found.values()):
                yield {"url": response.url} | dict(self.fields) | found

    def follow_page(self, response: Response) -> Iterator[PageItem]:
        """`yield from` this in a callback to have all the page's links scored and followed to `parse`.

        Every page is judged and stored, with this or without.
        """
        fetch = Fetch.of(response.request) if response.request else None
        if fetch and fetch.outcome.analysis:
            yield PageItem.of(fetch.outcome.analysis)
        elif fetch:
            fetch.outcome.listing = fetch.listing
