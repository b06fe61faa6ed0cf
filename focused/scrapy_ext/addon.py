"""`focused.Addon`, which makes any spider of a project focused, polite and resumable."""

import re
import sys
from pathlib import Path
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.conf import closest_scrapy_cfg

from focused import settings as ours
from focused.records.errors import FocusedError
from focused.scrapy_ext import stock
from focused.scrapy_ext.opening import check_new_topics, open_session
from focused.scrapy_ext.session import Role, session_of
from focused.topics.plan import SUBJECT, Plan, make_plan

PREFIX = "FOCUSED_"
_NO_CRAWLS = {"bench", "check", "fetch", "parse", "shell", "view"}  # Scrapy's commands that only try a spider


class Addon:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        is_a_try = "scrapy" in sys.argv[0] and not _NO_CRAWLS.isdisjoint(sys.argv[1:2])
        if crawler.spider is None or is_a_try or session_of(crawler):
            raise NotConfigured
        return cls(crawler)

    def update_settings(self, settings: BaseSettings) -> None:
        spider = self._crawler.spider
        assert spider
        given = {name: value for name, value in settings.items() if name.startswith(PREFIX) and not hasattr(ours, name)}
        arguments = {name.removeprefix(PREFIX).lower(): value for name, value in given.items() if value is not None}
        if not arguments.keys() & {"topic", "store", *SUBJECT}:
            raise NotConfigured(f"{spider.name} has no FOCUSED_TOPIC")
        stock.install(settings, is_guest=True)
        try:
            check_new_topics(plan := _plan(spider, arguments))
            open_session(spider, plan, Role.GUEST)
        except FocusedError as error:
            raise FocusedError(f"focused.Addon: {error}") from None


def _plan(spider: Spider, arguments: dict[str, Any]) -> Plan:
    arguments = {name: str(value) if isinstance(value, Path) else value for name, value in arguments.items()}
    root, topic = Path(closest_scrapy_cfg() or "scrapy.cfg").parent, arguments.get("topic")
    if isinstance(topic, str) and topic.endswith(".toml") and not Path(topic).exists() and (root / topic).exists():
        arguments["topic"] = str(root / topic)
    defaults = stock.options_from(spider.settings, spider) | {"exhaustive": True}
    plan = make_plan(arguments, defaults)
    if plan.options.store:
        return plan
    # The spiders of a project may share a topic.
    folder = f"{re.sub(r'[^a-zA-Z0-9_-]+', '-', spider.name)}-{Path(plan.store).name}"
    return make_plan(arguments | {"store": str(root / "crawls" / folder)}, defaults)
