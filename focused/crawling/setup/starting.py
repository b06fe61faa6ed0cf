"""Beginning a run, or joining the one that other workers have begun."""

import json

from focused.crawling.setup.editing import save_plan
from focused.records.errors import FocusedError
from focused.store import Database
from focused.store.runs import Run
from focused.store.topics import StoredTopic
from focused.topics.added import AddedOptions
from focused.topics.fields import validate
from focused.topics.options import Options
from focused.topics.plan import Plan
from focused.topics.topic import Topic

# These belong to the run. The rest, such as concurrency, are each worker's own.
_OF_THE_RUN = ("max_pages", "max_relevant", "max_time", "delay", "host_concurrency", *AddedOptions.model_fields)


def start_run(
    db: Database, plan: Plan, spider: str, is_shared: bool, now: float
) -> tuple[Run, list[str], Options, bool]:
    """Return the run, the names of its topics, the options that hold for it, and whether it was running already."""
    workers, before = db.workers.drop_expired() if is_shared else [], db.topics.all()
    names = save_plan(db, plan)
    if not workers:
        options = plan.options.model_dump(mode="json", exclude={"store"}) | {"topics": names}
        return db.runs.get(db.runs.start(spider, json.dumps(options), now)), names, plan.options, False
    run = db.runs.get(workers[0].run)
    theirs = json.loads(run.options)
    if (run.spider, theirs["refresh"]) != (spider, plan.options.refresh):
        kind = "refresh" if theirs["refresh"] else "crawl"
        raise FocusedError(f"another kind of run is under way on this store: a {kind} by {run.spider}")
    names_topics = bool(plan.topics) or "name" in plan.changes
    if _meanings(db.topics.all()) != _meanings(before) or (names_topics and sorted(names) != sorted(theirs["topics"])):
        raise FocusedError("the crawl that is running on this store has other topics: give the same ones, or none")
    for name in _OF_THE_RUN:
        if name in plan.asked and getattr(plan.options, name) != theirs[name]:
            flag = f"--{name.replace('_', '-')}"
            has = f"no {flag}" if theirs[name] is None else f"{flag} {theirs[name]}"
            raise FocusedError(f"the crawl that is running on this store has {has}, for all workers: leave it out")
    return run, theirs["topics"], plan.options.model_copy(update={name: theirs[name] for name in _OF_THE_RUN}), True


def _meanings(rows: list[StoredTopic]) -> list[tuple[dict[str, object], str]]:
    return [(validate(Topic, json.loads(row.definition)).model_dump(), row.dictionary) for row in rows]
