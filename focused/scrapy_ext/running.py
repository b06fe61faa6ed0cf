"""Running one spider to its end, in this process."""

import gc
import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.project import ENVVAR, get_project_settings

from focused.records.errors import FocusedError
from focused.records.plugins import load_plugin
from focused.scrapy_ext.addon import PREFIX
from focused.scrapy_ext.session import Role, session_of
from focused.service.runs import spider_for
from focused.topics.plan import Arguments

_OURS = "focused.settings"


def run_named(name: str | None, arguments: Mapping[str, Any], overrides: Mapping[str, Any]) -> int:
    """By default the store's own spider. Return the exit status, or raise what stopped the crawl."""
    name, project = (name, None) if name else spider_for(arguments)
    kind, settings = find_spider(name, project)
    settings.setdict(dict(overrides), priority="cmdline")
    if not hasattr(kind, "follow_page"):  # any other spider runs with the add-on
        ours = {name: value for name, value in arguments.items() if name in Arguments.model_fields}
        settings.setdict({PREFIX + name.upper(): value for name, value in ours.items() if value is not None}, "cmdline")
        settings["ADDONS"].set("focused.Addon", 100, "cmdline")
        settings.set("LOG_LEVEL", "WARNING", "command")
        arguments = {name: value for name, value in arguments.items() if name not in ours}
    return run_spider(AsyncCrawlerProcess(settings), kind, arguments)


def find_spider(name: str, project: str | None = None) -> tuple[type[Spider], Settings]:
    """Ours run with our settings, in any folder. A user's runs with those of its project, and so with its pipelines."""
    sys.path.append(str(Path.cwd()))  # for spiders and strategies given by a dotted path
    ours = Settings()
    ours.setmodule(_OURS, priority="project")
    if name.startswith("focused.") or name in get_spider_loader(ours).list():
        return _load(name, ours), ours
    if project:
        os.environ.setdefault(ENVVAR, project)
    try:
        theirs = get_project_settings()
    except ImportError as error:
        raise FocusedError(f"cannot load the Scrapy project of {name} ({error}): run this in its folder") from None
    settings = theirs if os.environ.get(ENVVAR) else ours
    return _load(name, settings), settings


def _load(name: str, settings: Settings) -> type[Spider]:
    loader = get_spider_loader(settings)
    classes = {known: loader.load(known) for known in sorted(loader.list())}
    return load_plugin(
        name, {known: f"{each.__module__}:{each.__qualname__}" for known, each in classes.items()}, Spider
    )


def run_spider(process: AsyncCrawlerProcess, spider: str | type[Spider], arguments: Mapping[str, Any]) -> int:
    crawler = process.create_crawler(_load(spider, process.settings) if isinstance(spider, str) else spider)
    task = process.crawl(crawler, **arguments)
    # Scrapy's loggers make a record for every page, which the handler would only drop.
    logging.getLogger("scrapy").setLevel(crawler.settings["LOG_LEVEL"])
    gc.freeze()  # or every collection would walk all the imported modules
    gc.set_threshold(20_000)
    sys.setswitchinterval(0.001)  # the analysis processes stand idle while their pipes wait for the writer's turn
    process.start()
    if task.done() and not task.cancelled():
        task.result()
    session = session_of(crawler)
    if session and session.error and session.role is not Role.GUEST:
        raise session.error
    return int(process.bootstrap_failed or bool(session and session.error))
