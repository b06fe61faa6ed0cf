"""The stores that a dashboard shows, and the crawls that it runs on them."""

import json
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock, RLock
from typing import Any

from focused.crawl.setup.editing import save_plan
from focused.crawl.steering import steer
from focused.dashboard.process import CrawlProcess
from focused.records.errors import FocusedError
from focused.search.engine import Engine
from focused.store import Store
from focused.store.topics import Command
from focused.topics.options import Options
from focused.topics.plan import Plan
from focused.topics.topic import Topic

# What a resumed crawl keeps of the last run, unless it is told otherwise. Budgets are given anew.
_KEPT = Options.model_fields.keys() - {"refresh", "watch", "retry_failed", "max_pages", "max_relevant", "max_time"}


class NotFound(FocusedError):
    pass


class Conflict(FocusedError):
    pass


class OpenCrawl:
    def __init__(self, name: str, address: str, create: bool = False) -> None:
        self.name = name
        self.store = Store.open(address, create)
        self.process: CrawlProcess | None = None
        self.learned_words: dict[str, tuple[int, list[tuple[str, float]]]] = {}  # topic: revision, words
        self._address = address
        self._lock = Lock()  # starting and steering both claim the store

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.store)

    def is_in_place(self) -> bool:
        """False when the store was deleted and made anew since it was opened."""
        with Store.open(self._address) as current:
            return current.id == self.store.id

    def is_ours(self) -> bool:
        """Whether a crawl that this dashboard started is running."""
        return self.process is not None and self.process.is_running()

    def is_running(self) -> bool:
        if self.is_ours():
            return True
        with self.store.read() as db:
            run, is_live = db.runs.latest(), db.runs.is_live(time.time())
        # A killed crawl looks alive for a while, but of our own we know better.
        return is_live and not (
            run and self.process and self.process.started_at <= run.seen_at <= self.process.ended_at
        )

    def start(self, limits: Mapping[str, Any], topic: Topic | None = None) -> None:
        """Continue the store's topics, or add this one and crawl it."""
        with self._lock:
            if self.is_running():
                raise Conflict("this crawl is running already")
            with self.store.write() as db:
                run, names = db.runs.latest(), db.topics.names()
                if topic and topic.name in names:
                    raise Conflict("there is a crawl of this name already: resume it, or choose another name")
                if topic:
                    fields = topic.model_dump(mode="json", exclude_unset=True)
                    save_plan(db, Plan(Options.model_validate({}), [topic], fields, self._address))
            kept = json.loads(run.options) if run else {}
            arguments = {name: value for name, value in kept.items() if name in _KEPT} | dict(limits)
            arguments |= {"store": self._address} | ({"name": topic.name} if topic else {})
            self.process = CrawlProcess(run.spider if run and not topic else "topic", arguments)

    def stop(self) -> None:
        if self.process and self.is_ours():
            self.process.stop()
        elif self.is_running():
            raise Conflict("this crawl was started elsewhere: stop it there")

    def send(self, commands: Sequence[Command]) -> bool:
        """Return whether they are applied. If not, the running crawl takes them up."""
        with self.store.write() as db:
            for command in commands:
                db.topics.send(command)
        with self._lock:  # those that arrive during one refit share the next
            with self.store.read() as db:
                if not db.topics.has_commands():
                    return True
            return not self.is_running() and steer(self._address, [])


class Crawls:
    """Every store in a folder, or else one store."""

    def __init__(self, folder: Path, store: str | None = None) -> None:
        self.folder = folder.expanduser()
        self.only: OpenCrawl | None = None
        self._open: dict[str, OpenCrawl] = {}
        self._lock = RLock()
        if store is not None:
            name = "store" if "://" in store else Path(store).expanduser().resolve().name
            self.only = self._open[name] = OpenCrawl(name, store)

    def names(self) -> list[str]:
        if self.only:
            return [self.only.name]
        return sorted(path.name for path in self.folder.glob("*") if Store.exists(path))

    def get(self, name: str) -> OpenCrawl:
        """A name is looked up among those that exist, so it cannot lead out of the folder."""
        with self._lock:
            if name not in self.names():
                raise NotFound("there is no such crawl")
            known = self._open.get(name)
            if known is None or not (self.only or known.is_ours() or known.is_in_place()):
                self._open[name] = OpenCrawl(name, str(self.folder / name))
            return self._open[name]

    def create(self, topic: Topic, limits: Mapping[str, Any]) -> OpenCrawl:
        with self._lock:
            name = topic.folder_name[:60]  # a Chinese character is three of a file name's 255 bytes
            if self.only is None:
                if name in self.names():
                    raise Conflict("there is a crawl of this name already: resume it, or choose another name")
                self._open[name] = OpenCrawl(name, str(self.folder / name), create=True)
            crawl = self.only or self._open[name]
        crawl.start(limits, topic)
        return crawl

    def close(self) -> None:
        processes = [crawl.process for crawl in self._open.values() if crawl.process]
        for process in processes:
            process.stop()
        for process in processes:
            process.wait()
        for crawl in self._open.values():
            crawl.store.close()
