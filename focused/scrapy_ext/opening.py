"""Opening a store and a session for a spider."""

import os
import time
from collections.abc import Callable
from dataclasses import replace

from scrapy import Spider
from scrapy.utils.misc import load_object

from focused.crawling.crawl import Crawl
from focused.crawling.setup.definitions import check_flags, check_topic
from focused.frontier.robots import product_token
from focused.records.feature import parts
from focused.scrapy_ext import stock
from focused.scrapy_ext.handlers.tls import tls_context
from focused.scrapy_ext.notifier import receivers_of
from focused.scrapy_ext.session import Role, Session
from focused.store import Store
from focused.topics.fields import validate
from focused.topics.files import read_examples
from focused.topics.plan import Plan
from focused.topics.topic import Topic

_TLS_SETTINGS = (
    "FOCUSED_CERTIFICATES", "DOWNLOAD_TLS_MIN_VERSION", "DOWNLOAD_TLS_MAX_VERSION", "DOWNLOADER_CLIENT_TLS_CIPHERS",
)  # fmt: skip


def check_new_topics(plan: Plan) -> None:
    """In a store that exists, a topic is whole only with what is stored of it, and is checked then."""
    for topic in plan.topics if plan.topics and not Store.exists(plan.store) else ():
        check_topic(topic)
        check_flags(topic, plan.changes)
        read_examples(topic)


def open_session(spider: Spider, plan: Plan, role: Role, clock: Callable[[], float] = time.time) -> Session:
    """What cannot work is refused before a store is made for it."""
    settings, kind = spider.crawler.settings, type(spider)
    stock.settle(settings, role is Role.GUEST)
    for preflight in parts("preflight"):
        preflight(plan.topics or [validate(Topic, plan.changes)], settings)
    if role is not Role.GUEST and any(stock.is_set(settings, name) for name in _TLS_SETTINGS):
        tls_context(settings)
    if plan.options.refresh or plan.options.watch:
        receivers_of(settings)
    project = os.environ.get("SCRAPY_SETTINGS_MODULE") if not kind.__module__.startswith("focused.") else None
    plan = replace(plan, options=plan.options.model_copy(update={"project": project}))
    store = Store.open(plan.store, create=bool(plan.topics))
    try:
        store.claim()
        agent = product_token(
            settings["ROBOTSTXT_USER_AGENT"] or getattr(spider, "user_agent", settings["USER_AGENT"]) or ""
        )
        choose, path = load_object(settings["SCHEDULER"]).choose_strategy, f"{kind.__module__}:{kind.__qualname__}"
        crawl = Crawl(store, plan, spider.name, agent, clock, class_path=path, choose_strategy=choose)
    except BaseException:
        store.close()
        raise
    crawl.frontier.robots.are_obeyed = settings.getbool("ROBOTSTXT_OBEY") or not stock.is_set(
        settings, "ROBOTSTXT_OBEY"
    )
    if any(stock.is_set(settings, name) for name in ("DEPTH_LIMIT", "URLLENGTH_LIMIT")):
        crawl.hooks.append(stock.StockLimits(settings))
    return Session(crawl, spider, role)
