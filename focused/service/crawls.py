"""The stores that the dashboard or an agent sees."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from threading import RLock
from typing import Any

from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.service.errors import Conflict, NameTaken, NotFound
from focused.service.open_crawl import OpenCrawl
from focused.service.stores import exists
from focused.service.topics import is_taken, stored_topic, title_of
from focused.topics.topic import Topic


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
        """By its folder's name, its title or its topic's name."""
        return self.get(name if name in self.names() else self._folder_for(name))

    def count_running(self) -> int:
        return sum(crawl.is_ours() for crawl in self._open.values())

    def create(self, topic: Topic, limits: Mapping[str, Any], spider: str = "topic") -> OpenCrawl:
        """A crawl of this name that has fetched nothing was a mistake, and this one takes its place."""
        with self._lock:
            name = self._folder_for(topic.name)
            if self.only is None and name not in self.names():
                self._open[name] = OpenCrawl(name, str(self.folder / name), create=True)
            crawl = self.only or self.get(name)
            with crawl.store.read() as db:
                is_known = topic.name in db.topics.names()
                is_repeat = is_known and stored_topic(db, topic.name).seeds == topic.seeds and crawl.is_running()
                is_anothers = not (is_known or self.only) and bool(db.topics.names())
                if is_repeat or is_anothers or is_taken(db, topic.name):
                    raise NameTaken
            if is_known:
                crawl.stop(force=True)
        crawl.start(limits, topic, spider)
        return crawl

    def _folder_for(self, title: str) -> str:
        """The folder of the crawl that is called so, or else a free one. "C# / C++" and "C# C++" would share one."""
        first = Topic.model_construct(name=title).folder_name[:60]  # a Chinese character is 3 of a name's 255 bytes
        if self.only:
            return self.only.name
        for name in self.names():
            with suppress(FocusedError), self.get(name).store.read() as db:
                if title == title_of(db, name) or [title] == db.topics.names():
                    return name
        names = chain([first], (f"{first}-{number}" for number in count(2)))
        return next(name for name in names if not (self.folder / name).exists())

    def delete(self, name: str) -> None:
        """With its folder, even if its store is damaged."""
        if self.only:
            raise Conflict("a store that is served alone cannot be deleted here")
        with self._lock:
            if name not in self.names():
                raise NotFound("there is no such crawl")
            with suppress(FocusedError):
                self.get(name)
            if crawl := self._open.get(name):
                crawl.stop(force=True)
                self._open.pop(name).store.close()
            path = self.folder / name
            try:
                path.unlink() if path.is_symlink() else shutil.rmtree(path)
            except OSError as error:
                raise FocusedError(Message("cannot delete {}: {}", str(path), error.strerror)) from None

    def close(self) -> None:
        processes = [crawl.process for crawl in self._open.values() if crawl.process]
        for process in processes:
            process.stop()
        for process in processes:
            process.wait()
        for crawl in self._open.values():
            crawl.store.close()
