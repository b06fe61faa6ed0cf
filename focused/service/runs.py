"""A store's runs: how the latest is going, and how to start the next."""

import json
import time
from collections.abc import Mapping
from typing import Any

from focused.crawling.setup.editing import save_plan
from focused.export.rows import is_private
from focused.service.errors import Conflict
from focused.service.stores import exists, reading
from focused.store import Database, Store
from focused.store.overview import OverviewQueries
from focused.store.runs import Run
from focused.topics.options import Options
from focused.topics.plan import SUBJECT, Plan
from focused.topics.topic import Topic

__all__ = ["Run", "is_private"]

_SPEED_WINDOW = 10.0  # seconds
# What a resumed crawl keeps of the last run, unless it is told otherwise. Budgets are given anew.
_KEPT = Options.model_fields.keys() - {
    "refresh",
    "watch",
    "retry_failed",
    "max_pages",
    "max_relevant",
    "max_time",
    "project",
}


def latest_run(db: Database) -> Run | None:
    return db.runs.latest()


def spider_for(arguments: Mapping[str, Any]) -> tuple[str, str | None]:
    """A store goes on with the spider that it had, and with the settings module of that spider's project."""
    address, names_a_topic = arguments.get("store"), any(arguments.get(name) for name in (*SUBJECT, "topic"))
    if names_a_topic or not (address and exists(address)):
        return "topic", None
    with reading(address) as db:
        run = db.runs.to_go_on_from(arguments.get("name"))
    return (run.spider, json.loads(run.options).get("project")) if run else ("topic", None)


def is_open_to_agents(db: Database) -> bool:
    """Whether an agent started it. The user's own crawls may have logins, files and code."""
    run = db.runs.latest()
    return run is not None and bool(json.loads(run.options).get("guard_seeds"))


def is_crawling(db: Database) -> bool:
    return db.runs.is_live(time.time())


def pages_per_second(db: Database, run: Run, is_running: bool) -> float:
    """Just now, or over the whole of a run that has ended."""
    if not is_running:
        return run.fetched / max(run.seen_at - run.started_at, 0.001)
    now = time.time()
    since = max(now - _SPEED_WINDOW, run.started_at)
    return db.of(OverviewQueries).checked_since(since) / max(now - since, 1)


def prepare_run(
    store: Store, address: str, limits: Mapping[str, Any], topic: Topic | None
) -> tuple[str | None, dict[str, Any]]:
    """The spider and the arguments that continue the store's topics, or crawl this one, which is added."""
    with store.write() as db:
        run = db.runs.latest()
        if topic and topic.name in db.topics.names():
            raise Conflict("there is a crawl of this name already: resume it, or choose another name")
        if topic:
            fields = topic.model_dump(mode="json", exclude_unset=True)
            save_plan(db, Plan(Options.model_validate({}), [topic], fields, address))
    kept = json.loads(run.options) if run else {}
    arguments = {name: value for name, value in kept.items() if name in _KEPT} | dict(limits)
    arguments |= {"store": address} | ({"name": topic.name} if topic else {})
    return "topic" if topic else None, arguments
