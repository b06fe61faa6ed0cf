"""The downloader middlewares: what may be fetched, how often, and whether it has changed."""

import re
from email.utils import mktime_tz, parsedate_tz
from typing import NoReturn

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused.frontier import robots
from focused.records.entry import LISTINGS, Kind
from focused.records.outcome import Result
from focused.records.reason import Reason
from focused.records.reasons import FORBIDDEN_BY_ROBOTS, HTTP, INCOMPLETE, NOT_KNOWN, ROBOTS_HELD_BACK
from focused.records.urls import origin_of
from focused.scrapy_ext.failures import LeaseLost, describe_failure
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.handlers.http import KEEP_FIRST_BYTES, PAGES_ONLY
from focused.scrapy_ext.retrying import MAY_PASS
from focused.scrapy_ext.session import SessionPart

_REVISITED = (Kind.REVISIT, *LISTINGS)
_OVERLOADED = {429, 503}
_PROMPT_RETRY = 0.5
_LONG_DELAY = 30.0  # before a run waits out a longer Crawl-delay, it asks whether that still holds
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_LONGEST_RETRY_AFTER = 24 * 3600.0


def end_fetch(fetch: Fetch, result: Result, reason: Reason | None = None) -> NoReturn:
    """Settle the fetch here: no callback sees it."""
    fetch.outcome.result, fetch.outcome.reason = result, reason
    raise IgnoreRequest(reason or result)


class PermissionMiddleware(SessionPart):
    """Holds every request to the user's blocks and to robots.txt."""

    async def process_request(self, request: Request) -> None:
        if (fetch := Fetch.of(request)) is None:
            return
        crawl, entry = self.session.crawl, fetch.entry
        if entry.kind == Kind.ROBOTS:
            request.meta[KEEP_FIRST_BYTES] = robots.MAX_BYTES
            is_first_try = not (entry.redirects or entry.attempts)
            if is_first_try and await self.session.in_thread(self._has_fresh_copy, origin_of(entry.url)):
                # An earlier run may have asked this host a moment ago, so its delay starts now.
                fetch.contacted = True
                end_fetch(fetch, Result.NOT_MODIFIED)
            return
        if reason := crawl.block_reason(entry):
            end_fetch(fetch, Result.SKIPPED, reason)
        rules = crawl.frontier.robots.get(origin_of(entry.url))
        if rules is None:
            end_fetch(fetch, Result.RETRY, ROBOTS_HELD_BACK(NOT_KNOWN))
        if rules.failure:
            fetch.outcome.retry_at = rules.expires_at
            end_fetch(
                fetch, rules.result, ROBOTS_HELD_BACK(rules.failure) if rules.result is Result.RETRY else rules.failure
            )
        is_exempt = entry.policy.is_named_by_user or request.meta.get("dont_obey_robotstxt")
        if not (is_exempt or rules.allows(entry.url, crawl.agent)):
            self.session.count("robotstxt/forbidden")
            end_fetch(fetch, Result.SKIPPED, FORBIDDEN_BY_ROBOTS)
        if entry.policy.is_page and not fetch.outcome.is_spiders:  # a spider's own callback may want any file
            request.meta[PAGES_ONLY] = True

    def _has_fresh_copy(self, origin: str) -> bool:
        with self.session.crawl.store.read() as db:
            stored = db.hosts.robots(origin)
        if stored is None or stored[0] + robots.MAX_AGE <= self.session.crawl.clock():
            return False
        has_delay = b"delay" in stored[1].lower()
        return not has_delay or robots.Rules.parse(stored[1], 0).crawl_delay(self.session.crawl.agent) <= _LONG_DELAY


class RevisitMiddleware(SessionPart):
    """Sends the stored ETag and Last-Modified with a revisit, and takes a 304 as "unchanged"."""

    def process_request(self, request: Request) -> None:
        if (fetch := Fetch.of(request)) and fetch.entry.kind in _REVISITED and request.method == "GET":
            validators = {"If-None-Match": fetch.entry.etag, "If-Modified-Since": fetch.entry.last_modified}
            for name, value in validators.items():
                if value and not _CONTROL.search(value):
                    request.headers[name] = value.encode("latin-1")

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status == 304 and (fetch := Fetch.of(request)) and fetch.entry.kind in _REVISITED:
            end_fetch(fetch, Result.NOT_MODIFIED)
        return response


class PolitenessMiddleware(SessionPart):
    """Stands next to the network. It tells the frontier when a host is free, and when it needs rest."""

    def process_request(self, request: Request) -> None:
        if fetch := Fetch.of(request):
            fetch.contacted = True

    def process_response(self, request: Request, response: Response) -> Response:
        if (fetch := Fetch.of(request)) is None:
            return response
        hosts, now = self.session.crawl.frontier.hosts, self.session.crawl.clock()
        self._discount_waiting(fetch, request)
        if response.status in _OVERLOADED:
            wait = retry_after(response.headers.get("Retry-After"), now)
            hosts.note_failure(fetch.entry.host, now, wait)
            fetch.outcome.retry_at, fetch.outcome.is_invited = None if wait is None else now + wait, True
        else:
            hosts.note_answer(fetch.entry.host, now)
        fetch.release()
        is_robots = fetch.entry.kind == Kind.ROBOTS
        may_pass = (
            response.status >= 500 or response.status in MAY_PASS
            if is_robots
            else response.status in self.session.retrying.codes
        )
        if may_pass and self._tries_again(fetch):
            end_fetch(fetch, Result.RETRY, HTTP(response.status))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if (fetch := Fetch.of(request)) and not isinstance(exception, IgnoreRequest):
            fetch.outcome.result, fetch.outcome.reason = describe_failure(exception)
            hosts, now = self.session.crawl.frontier.hosts, self.session.crawl.clock()
            # An origin whose robots.txt cannot be had backs off by itself: a dead subdomain must not rest its site.
            is_hosts_fault = fetch.entry.kind != Kind.ROBOTS and not isinstance(exception, LeaseLost)
            if fetch.outcome.reason == INCOMPLETE:  # as with a 500, the fault is this page's
                hosts.note_answer(fetch.entry.host, now)
            elif fetch.outcome.result is Result.RETRY and is_hosts_fault:
                hosts.note_failure(fetch.entry.host, now)
            if fetch.outcome.result is Result.RETRY and is_hosts_fault:
                is_covered = self.session.retrying.covers(exception) and self._tries_again(fetch)
                fetch.outcome.most_attempts = fetch.outcome.most_attempts if is_covered else 0

    def _tries_again(self, fetch: Fetch) -> bool:
        outcome, is_robots = fetch.outcome, fetch.entry.kind == Kind.ROBOTS
        if not is_robots:
            self.session.count("retry/max_reached" if outcome.is_last_attempt else "retry/count")
        if self.session.retrying.is_prompt and not is_robots and outcome.retry_at is None:
            outcome.retry_at, outcome.is_invited = self.session.crawl.clock() + _PROMPT_RETRY, True
        return not outcome.is_last_attempt

    def _discount_waiting(self, fetch: Fetch, request: Request) -> None:
        """AutoThrottle and DOWNLOAD_SLOTS hold a request in the downloader. That is not the host's slowness."""
        crawl, slots = self.session.crawl, self.session.spider.crawler.engine.downloader.slots
        if (slot := slots.get(request.meta.get("download_slot", ""))) and slot.delay:
            host, began = (
                crawl.frontier.hosts[fetch.entry.host],
                crawl.clock() - request.meta.get("download_latency", 0),
            )
            host.started_at = max(host.started_at, began)


def retry_after(header: bytes | None, now: float) -> float | None:
    """Seconds to wait, from a number or a date. Zero or a past date says nothing, and the usual back-off holds."""
    text = (header or b"").decode("latin-1").strip()[:64]
    if text.isascii() and text.isdigit():
        return min(float(text), _LONGEST_RETRY_AFTER) or None
    try:
        date = parsedate_tz(text)
        wait = mktime_tz(date) - now if date else 0
        return min(max(wait, 1.0), _LONGEST_RETRY_AFTER) if wait > 0 else None
    except (ValueError, OverflowError):
        return None
