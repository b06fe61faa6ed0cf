"""The stores that the dashboard or an agent sees, and the crawls that it runs on them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock, RLock
from typing import Any, Literal

from focused.records.reason import Message
from focused.records.reasons import INTERRUPTED
from focused.service.errors import Conflict, NotFound
from focused.service.overview import LearnedWords
from focused.service.process import CrawlProcess
from focused.service.runs import is_crawling, latest_run, prepare_run
from focused.service.search import PageSearch
from focused.service.steering import SteeringCommand, is_applied, send, steer
from focused.service.stores import exists, opened
from focused.topics.topic import Topic

State = Literal["starting", "running", "stopping", "stopped", "failed"]


class OpenCrawl:
    def __init__(self, name: str, address: str, create: bool = False) -> None:
        self.name = name
        self.store = opened(address, create)
        self.process: CrawlProcess | None = None
        self.learned_words = LearnedWords()
        self._address = address
        self._lock = Lock()  # starting and steering both claim the store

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

    def start(self, limits: Mapping[str, Any], topic: Topic | None = None) -> None:
        """Continue the store's topics, or add this one and crawl it."""
        with self._lock:
            if self.is_running():
                raise Conflict("this crawl is running already")
            self.process = CrawlProcess(*prepare_run(self.store, self._address, limits, topic))

    def stop(self) -> None:
        if self.process and self.is_ours():
            self.process.stop()
        elif self.is_running():
            raise Conflict("this crawl was started elsewhere: stop it there")

    def send(self, commands: Sequence[SteeringCommand]) -> bool:
        """Return whether they are applied. If not, the running crawl takes them up."""
        send(self.store, commands)
        with self._lock:  # those that arrive during one refit share the next
            return is_applied(self.store) or (not self.is_running() and steer(self._address, []))


class Crawls:
    """Every store in a folder, or else one store."""

    def __init__(self, folder: Path, store: str | None = None, create: bool = False) -> None:
        self.folder = folder.expanduser()
        self.only: OpenCrawl | None = None
        self._open: dict[str, OpenCrawl] = {}
        self._lock = RLock()
        if store is not None:
            name = "store" if "://" in store else Path(store).expanduser().resolve().name
            self.only = self._open[name] = OpenCrawl(name, store, create)

    def names(self) -> list[str]:
        if self.only:
            return [self.only.name]
        return sorted(path.name for path in self.folder.glob("*") if exists(path))

    def get(self, name: str) -> OpenCrawl:
        """A name is looked up among those that exist, so it cannot lead out of the folder."""
        with self._lock:
            if name not in self.names():
                raise NotFound("there is no such crawl")
            known = self._open.get(name)
            if known is None or not (self.only or known.is_ours() or known.is_in_place()):
                self._open[name] = OpenCrawl(name, str(self.folder / name))
            return self._open[name]

    def find(self, name: str) -> OpenCrawl:
        """By its folder's name, or by its topic's."""
        return self.get(name if name in self.names() else _folder_for(name))

    def count_running(self) -> int:
        return sum(crawl.is_ours() for crawl in self._open.values())

    def create(self, topic: Topic, limits: Mapping[str, Any]) -> OpenCrawl:
        with self._lock:
            name = _folder_for(topic.name)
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


def _folder_for(name: str) -> str:
    return Topic.model_construct(name=name).folder_name[:60]  # a Chinese character is three of a file name's 255 bytes
