"""Scrapy's scheduler, as a window on the crawl's frontier."""

from contextlib import suppress

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from focused.records.outcome import Result
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.middlewares.outcomes import handle_failure
from focused.scrapy_ext.requests import UnsupportedRequest, build_request, redirected_entry, to_entry
from focused.scrapy_ext.session import WAKE_UP, SessionPart


class FocusedScheduler(SessionPart, BaseScheduler):
    def has_pending_requests(self) -> bool:
        return not self.session.is_over()

    def next_request(self) -> Request | None:
        entry = self.session.next_entry()
        if entry is None:
            return None
        with self.session.stopping_on_error():
            return build_request(Fetch(entry, self.session), self.session.spider, handle_failure)
        return None

    def enqueue_request(self, request: Request) -> bool:
        """A callback's requests never come here: they are committed with its page."""
        if request is WAKE_UP:
            return True
        fetch, spider = Fetch.of(request), self.session.spider
        with self.session.stopping_on_error(), suppress(UnsupportedRequest):
            if fetch is None or fetch.is_committed:
                self.session.add_start(to_entry(request, spider, is_start=True))
            else:  # a downloader middleware answered with another request
                fetch.outcome.reason = "redirected to a bad URL"
                fetch.outcome.redirect = redirected_entry(fetch.entry, request, spider)
                fetch.outcome.result, fetch.outcome.reason = Result.REDIRECTED, None
                fetch.outcome.is_temporary = request.meta.get("redirect_reasons", [None])[-1] in (302, 303, 307)
        if fetch:
            fetch.commit()
        return True

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self.session.close(reason))
