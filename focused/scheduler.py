"""Scrapy's scheduler: which request goes next, and when.

A request's priority is a tier and a score. Examples, seeds and revisits have higher tiers than links, and go first. A
link's score comes from the topic's strategy, which gathers evidence from every page that links to the URL:

    best-first   the similarity to the topic of the best page that links to it
    shark        half what it inherits from relevant pages, fading with each step away from them, and half the
                 similarity of its anchor and the words around it
    learning     the chance that it leads to the topic, by a model that is fitted to the crawl so far

The others are in strategies/. Each host has its own queue in that order. Among the hosts whose delay has passed, the
one with the best request is served. So a request waits here, where a later page can still change its score, and never
in the downloader.
"""

import asyncio
from contextlib import suppress
from math import inf

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from focused.records.entry import Entry
from focused.records.outcome import Result
from focused.records.reasons import BAD_REDIRECT
from focused.records.urls import SCHEMES
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.middlewares.outcomes import handle_failure
from focused.scrapy_ext.requests import UnsupportedRequest, build_request, redirected_entry, to_entry
from focused.scrapy_ext.session import Role, Session, SessionPart
from focused.strategies import Strategy
from focused.strategies.registry import make_strategy
from focused.topics.topic import Topic

# A spider's first requests outrank plain seeds for the same URLs, so the crawl waits this long for them.
_START_WAIT = 1.0


class FocusedScheduler(SessionPart, BaseScheduler):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._starts_by = session.crawl.clock() + _START_WAIT
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = inf

    @staticmethod
    def choose_strategy(topic: Topic) -> Strategy:
        """The one that the topic names, with its options. Asked at the start, and whenever a topic is reviewed."""
        return make_strategy(topic)

    def has_pending_requests(self) -> bool:
        session = self.session
        if session.is_writing or session.asides:
            return True
        session.stopped_because = session.crawl.stop_reason()
        return not (session.error or session.stopped_because)

    def next_request(self) -> Request | None:
        if self.session.asides:
            return self.session.asides.popleft()
        entry = None if self.session.error else self._next_entry()
        if entry is None:
            return None
        with self.session.stopping_on_error():
            self.session.count("scheduler/dequeued")
            return build_request(Fetch(entry, self.session), handle_failure)
        return None

    def enqueue_request(self, request: Request) -> bool:
        """A callback's requests never come here: they are committed with its page."""
        fetch, spider = Fetch.of(request), self.session.spider
        with self.session.stopping_on_error(), suppress(UnsupportedRequest):
            if fetch is None or fetch.is_committed:
                self._add_start(request)
            else:  # a downloader middleware answered with another request
                fetch.outcome.reason = BAD_REDIRECT
                fetch.outcome.redirect = redirected_entry(fetch.entry, request, spider)
                fetch.outcome.result, fetch.outcome.reason = Result.REDIRECTED, None
                fetch.outcome.is_temporary = request.meta.get("redirect_reasons", [None])[-1] in (302, 303, 307)
        if fetch:
            fetch.commit()
        return True

    def _add_start(self, request: Request) -> None:
        session = self.session
        session.count("scheduler/enqueued")
        if session.role is Role.GUEST and not request.url.lower().startswith(SCHEMES):
            session.asides.append(request)
            session.had_starts = True
        else:
            unfiltered = None if session.role is Role.PAGES else session.unfiltered_starts
            session.add_start(to_entry(request, session.spider, None, unfiltered))

    def close(self, reason: str) -> Deferred[None]:
        if self._timer:
            self._timer.cancel()
        return deferred_from_coro(self.session.close(reason))

    def _next_entry(self) -> Entry | None:
        """With nothing to give, it sees to it that the engine asks again when there may be."""
        session, crawl = self.session, self.session.crawl
        is_starting = session.has_unsaved_starts or not (session.has_all_starts or crawl.clock() >= self._starts_by)
        if not (is_starting or session.is_logging_in) and (entry := crawl.next()):
            return entry
        if crawl.needs_maintenance():  # a host's best links are only in the store, or something has come due
            session.write_soon()
        else:
            self._wake_at(crawl.wake_at())
        return None

    def _wake_at(self, moment: float) -> None:
        if moment < self._timer_at:
            if self._timer:
                self._timer.cancel()
            wait = max(moment - self.session.crawl.clock(), 0)
            self._timer, self._timer_at = asyncio.get_running_loop().call_later(wait, self._ring), moment

    def _ring(self) -> None:
        self._timer, self._timer_at = None, inf
        self.session.wake()
