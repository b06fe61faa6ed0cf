"""A store's runs: how the latest is going, and how to start the next."""

import json
import time
from collections.abc import Mapping
from typing import Any

from focused.export.rows import is_private
from focused.service.stores import exists, reading
from focused.store import Database, Store
from focused.store.overview import OverviewQueries
from focused.store.runs import Run
from focused.topics.options import Options
from focused.topics.plan import SUBJECT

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
    store: Store, address: str, limits: Mapping[str, Any], topic: str | None, spider: str | None
) -> tuple[str | None, dict[str, Any]]:
    """The spider and the arguments for one topic, or all. They are noted, since the run may be stopped unbegun."""
    with store.write() as db:
        run, order = db.runs.latest(), json.loads(db.runs.order() or "{}")
        kept = order.get("options") or (json.loads(run.options) if run else {})
        options = {name: value for name, value in kept.items() if name in _KEPT} | dict(limits)
        spider = spider or order.get("spider")
        db.runs.save_order(json.dumps({"spider": spider, "options": options}))
    return spider, options | {"store": address} | ({"name": topic} if topic else {})


def rest_of(run: Run) -> dict[str, Any]:
    """The options with which a run that was interrupted goes on to its own end."""
    options = json.loads(run.options)
    spent = {"max_pages": run.fetched, "max_relevant": run.relevant, "max_time": run.seen_at - run.started_at}
    left = {name: max(options[name] - spent[name], 1) for name in spent if options.get(name)}
    return left | {name: options[name] for name in ("refresh", "watch") if options.get(name)}
