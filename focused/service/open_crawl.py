"""One store that the dashboard or an agent has open, and the crawl that it runs on it."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from threading import RLock
from typing import Any, Literal

from focused.records.reason import Message
from focused.records.reasons import INTERRUPTED
from focused.service.errors import Conflict
from focused.service.export_jobs import ExportJob
from focused.service.latest import Latest
from focused.service.overview import Judges
from focused.service.process import CrawlProcess
from focused.service.runs import is_crawling, latest_run, prepare_run, rest_of
from focused.service.search import PageSearch
from focused.service.steering import SteeringCommand, is_applied, send, steer
from focused.service.stores import opened
from focused.service.topics import replace_topic, save_fields
from focused.topics.topic import Topic

State = Literal["starting", "running", "stopping", "stopped", "failed", "damaged"]
_SETTLING_TIME = 60.0


class OpenCrawl:
    def __init__(self, name: str, address: str, create: bool = False) -> None:
        self.name = name
        self.store = opened(address, create)
        self.process: CrawlProcess | None = None
        self.judges = Judges()
        self.overviews = defaultdict[str, Latest[dict[str, Any]]](Latest)  # by topic
        self.exports: dict[str, ExportJob] = {}
        self._address = address
        self._lock = RLock()  # starting and steering both claim the store

    @cached_property
    def page_search(self) -> PageSearch:
        return PageSearch(self.store)

    def is_in_place(self) -> bool:
        """False when the store was deleted and made anew since it was opened."""
        with opened(self._address) as current:
            return current.id == self.store.id

    def is_ours(self) -> bool:
        """Whether a crawl that this dashboard started is running."""
        return self.process is not None and self.process.is_running()

    def is_running(self) -> bool:
        if self.is_ours():
            return True
        with self.store.read() as db:
            run, is_live = latest_run(db), is_crawling(db)
        # A killed crawl looks alive for a while, but of our own we know better.
        return is_live and not (
            run and self.process and self.process.started_at <= run.seen_at <= self.process.ended_at
        )

    def state(self) -> tuple[State, str | None]:
        """With the reason, if it has ended."""
        process, is_running = self.process, self.is_running()
        with self.store.read() as db:
            run = latest_run(db)
        has_begun = run is not None and (process is None or run.started_at >= process.started_at)
        if process and self.is_ours():
            return "stopping" if process.is_stopping else "running" if has_begun else "starting", None
        if is_running:
            return "running", None
        is_the_last = process is not None and not (run and run.started_at > process.ended_at)
        if process and is_the_last and (error := process.error()):
            return "failed", error
        if process and is_the_last and process.is_stopping and not (run and has_begun and run.stopped_because):
            return "stopped", INTERRUPTED.words()
        return "stopped", run and (
            run.stopped_because.words() if run.stopped_because else Message("its process was killed")
        )

    def start(self, limits: Mapping[str, Any], topic: Topic | None = None, spider: str | None = None) -> None:
        """Continue the store's topics, or add this one and crawl it."""
        with self._lock:
            if self.is_running():
                raise Conflict("this crawl is running already")
            if topic:
                with self.store.write() as db:
                    replace_topic(db, topic)
            name = topic.name if topic else None
            self.process = CrawlProcess(*prepare_run(self.store, self._address, limits, name, spider))

    def stop(self, force: bool = False) -> None:
        if self.process and self.is_ours():
            (self.process.kill if force else self.process.stop)()
            if force:
                self.process.wait()
        elif self.is_running():
            raise Conflict("this crawl was started elsewhere: stop it there")

    def edit(self, topic: str, fields: Mapping[str, Any]) -> None:
        """The stored pages are judged again. A crawl that is running pauses for that."""
        with self._lock:
            if self.is_running() and not self.is_ours():
                raise Conflict("this crawl was started elsewhere: stop it there")
            with self.store.write() as db:
                save_fields(db, topic, fields)
            paused = self.process if self.process and self.is_ours() and not self.process.is_stopping else None
            if self.process:
                if paused:
                    paused.stop()
                self.process.wait()
            steer(self._address, [])
            if paused:
                with self.store.read() as db:
                    run = latest_run(db)
                has_begun = run is not None and run.started_at >= paused.started_at
                self.start(rest_of(run) if run and has_begun else paused.arguments)

    def rename(self, title: str) -> None:
        """Its folder and its topics keep their names, so links and topic files still find it."""
        with self.store.write(durable=True) as db:
            db.topics.save_title(title)

    def settle(self) -> None:
        """Wait until the answers that were given have had their effect."""
        deadline = time.monotonic() + _SETTLING_TIME
        while not self.send([]):
            if time.monotonic() > deadline:
                raise Conflict("the crawl has not taken up the latest answers yet: try again in a moment")
            time.sleep(0.1)

    def send(self, commands: Sequence[SteeringCommand]) -> bool:
        """Return whether they are applied. If not, the running crawl takes them up."""
        if commands:
            send(self.store, commands)
        with self._lock:  # those that arrive during one refit share the next
            applied = is_applied(self.store) or (not self.is_running() and steer(self._address, []))
        for overview in list(self.overviews.values()):
            overview.hurry()
        return applied
