"""A Crawl inside Scrapy: its slow calls run on one thread, and outcomes share transactions."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from typing import Any, Self, TypeVar

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from focused.crawling.crawl import Crawl
from focused.pages.pool import AnalyserPool
from focused.records.entry import Entry
from focused.records.errors import FocusedError, StoreUnavailable
from focused.records.outcome import Outcome, Result
from focused.records.reason import Reason, reason_for
from focused.records.reasons import (
    CLOSED_BY_SCRAPY,
    INTERRUPTED,
    NO_PAGE,
    NO_SEED,
    NO_SEED_PRIVATE,
    NO_SEED_REMEDY,
    NOT_KNOWN,
    PRIVATE_ADDRESS,
)
from focused.scrapy_ext.bodies import Room
from focused.scrapy_ext.gathering import Gathering, Stage
from focused.scrapy_ext.retrying import Retrying

T = TypeVar("T")
logger = logging.getLogger(__name__)

_SESSION = "_focused_session"
_STORE_ATTEMPTS = 1800


class Role(Enum):
    """What the spider is after."""

    PAGES = auto()  # it has no callback of its own, so the pages are its items
    ITEMS = auto()  # a FocusedSpider with callbacks or rules
    GUEST = auto()  # any other spider, through the add-on


def session_of(crawler: Crawler) -> "Session | None":
    return vars(crawler).get(_SESSION)


class Session:
    def __init__(self, crawl: Crawl, spider: Spider, role: Role = Role.PAGES) -> None:
        self.crawl = crawl
        self.spider = spider
        self.role = role
        self.retrying = Retrying(spider.settings, role is Role.GUEST)
        self.asides: deque[Request] = deque()  # of a guest's, for schemes such as file:, which no queue takes
        self.unfiltered_starts = Counter[int]()
        self.is_logging_in = self.had_starts = False
        vars(spider.crawler)[_SESSION] = self  # a spider may have a `session` of its own
        crawl.store.is_wanted = lambda: spider.crawler.crawling
        self.error: FocusedError | None = None
        self.stopped_because: Reason | None = None
        self.has_all_starts = False  # the spider has given its first requests
        self.analysers = AnalyserPool(crawl.analyser, crawl.options.processes)
        self.room = Room()
        self.gathering = Gathering(crawl.frontier.out)
        self.at_end: list[Callable[[], Awaitable[None]]] = []  # while the store is still open
        self._thread = ThreadPoolExecutor(1, "focused-crawl")
        self._outcomes: list[tuple[Outcome, asyncio.Future[None]]] = []
        self._starts: list[Entry] = []
        self._worker: asyncio.Task[None] | None = None
        self._is_closing = False

    @property
    def is_writing(self) -> bool:
        return self._worker is not None

    @property
    def has_unsaved_starts(self) -> bool:
        return bool(self._starts)

    def count(self, stat: str, more: int = 1) -> None:
        self.spider.crawler.stats.inc_value(stat, more)

    def add_start(self, entry: Entry) -> None:
        self._starts.append(entry)
        self.had_starts = True
        self.write_soon()

    def commit(self, outcome: Outcome) -> asyncio.Future[None]:
        """Outcomes that arrive while one transaction runs share the next."""
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._outcomes.append((outcome, done))
        self.gathering.count(Stage.COMMIT, 1)
        self.write_soon()
        return done

    def in_thread(self, call: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, self._patiently, call, *arguments)

    @contextmanager
    def stopping_on_error(self, *but: type[Exception]) -> Iterator[None]:
        """Nothing is committed after an error, so the next run takes up whatever was under way."""
        try:
            yield
        except but:
            raise
        except FocusedError as error:
            self.error = self.error or error
        except Exception as error:
            logger.exception("The crawl failed")
            self.error = self.error or FocusedError(f"the crawl failed: {error!r}")

    def wake(self) -> None:
        """The engine may sleep for 5 s after the scheduler had nothing. Any public way would show in the signals."""
        if not self._is_closing and (slot := self.spider.crawler.engine._slot):
            slot.nextcall.schedule()

    async def close(self, scrapy_reason: str) -> None:
        self._is_closing = True
        if self._worker:
            await self._worker
        if scrapy_reason != "finished":
            self.stopped_because = INTERRUPTED if scrapy_reason == "shutdown" else CLOSED_BY_SCRAPY(scrapy_reason)
        elif not (self.crawl.pages or self.crawl.tally.results[Result.FETCHED] or self._has_done_before()):
            self.error = self.error or self._no_start()
        with self.stopping_on_error():
            await self.in_thread(
                self.crawl.close, self.error.reason if self.error else self.stopped_because or NOT_KNOWN
            )
        for call in self.at_end:
            with self.stopping_on_error():
                await call()
        self._thread.shutdown()
        self.analysers.close()

    def _has_done_before(self) -> bool:
        """A spider for an API has no pages, and may have nothing left to do."""
        return self.role is not Role.PAGES and not self.crawl.tally.first_failure and self.had_starts

    def _no_start(self) -> FocusedError:
        failure = self.crawl.tally.first_failure
        for hook in self.crawl.hooks:
            if message := hook.why_no_page(failure):
                return FocusedError(message)
        if not (failure and failure.reason):
            return FocusedError(NO_PAGE(self.stopped_because or NOT_KNOWN))
        url, reason = failure.entry.url, failure.reason
        if remedy := reason.cause.meaning.remedy:
            return FocusedError(NO_SEED_REMEDY(url, reason, reason_for(remedy)))
        is_private = reason == PRIVATE_ADDRESS and failure.entry.depth
        return FocusedError((NO_SEED_PRIVATE if is_private else NO_SEED)(url, reason))

    def write_soon(self) -> None:
        if self._worker is None:
            self._worker = asyncio.ensure_future(self._drain())

    async def _drain(self) -> None:
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, self.wake)
        while True:
            if self._outcomes:
                await self.gathering.wait(Stage.COMMIT)
            batch, starts, self._outcomes = self._outcomes, self._starts[:], []
            with self.gathering.writing(len(batch)), self.stopping_on_error():
                if not self.error:
                    await self.in_thread(self._write, starts, [outcome for outcome, _ in batch], wake)
            del self._starts[: len(starts)]
            for _, done in batch:
                if not done.cancelled():
                    done.set_result(None)
            self.wake()
            if not (self._outcomes or self._starts):
                self._worker = None
                return

    def _write(self, starts: list[Entry], outcomes: list[Outcome], wake: Callable[[], object]) -> None:
        if starts:
            self._patiently(self.crawl.add, starts)
        if outcomes:
            self._patiently(self.crawl.record, outcomes)
        if self.crawl.needs_maintenance():
            if outcomes and not self.crawl.frontier.wanted:  # the next fetches need not wait for a poll of the store
                wake()
            self._patiently(self.crawl.maintain)

    def _patiently(self, call: Callable[..., T], *arguments: Any) -> T:
        """While the database is away the crawl pauses, and holds what it has fetched."""
        attempts = 0
        while True:
            try:
                return call(*arguments)
            except StoreUnavailable as error:
                if (attempts := attempts + 1) > _STORE_ATTEMPTS or not self.spider.crawler.crawling:
                    raise FocusedError(str(error)) from error
                if attempts == 1:
                    logger.warning("Pausing: %s", error)
                time.sleep(1)


class SessionPart:
    """A Scrapy component that serves a focused spider, and stands aside for any other."""

    def __init__(self, session: Session) -> None:
        self.session = session

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (session := session_of(crawler)) is None:
            raise NotConfigured
        return cls(session)
