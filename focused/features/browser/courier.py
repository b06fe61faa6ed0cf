"""Makes the requests that a page's scripts ask for, under the rules of every other request.

They cannot wait in the queue, since a page is open. So each takes its turn at its host here, in the frontier's own
books, and then goes through the downloader middlewares and the guarded handler.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused.features.browser.reasons import CORS, HOST_RESTING, PAGE_CLOSED
from focused.frontier import robots
from focused.frontier.robots import Rules
from focused.middlewares import retry_after
from focused.records.entry import Entry
from focused.records.errors import ReasonedError
from focused.records.outcome import Result
from focused.records.reason import Reason
from focused.records.reasons import BAD_REDIRECT, FORBIDDEN_BY_ROBOTS, HTTP, TOO_MANY_REDIRECTS
from focused.records.urls import host_of, origin_of, resolve
from focused.scrapy_ext.failures import describe_failure, describe_refusal
from focused.scrapy_ext.fetch import FOR_PAGE, HAS_ITS_TURN, Fetch
from focused.scrapy_ext.handlers.http import KEEP_FIRST_BYTES
from focused.scrapy_ext.session import Session

_REDIRECTS = (301, 302, 303, 307, 308)
_INHERITED = ("cookiejar", "proxy")
_POLL = 0.05
_LONGEST_WAIT = 60.0
_ROBOTS_AGAIN_AFTER = 30.0
_SCRIPTS_KEPT_FOR, _SCRIPTS_KEPT, _SCRIPT_BYTES_KEPT = 600.0, 1000, 64 * 2**20


class Unanswered(ReasonedError):
    """A request was not allowed, or failed. With Result.RETRY it may work later."""

    def __init__(self, reason: Reason, result: Result = Result.SKIPPED, status: int | None = None) -> None:
        super().__init__(reason)
        self.result, self.status = result, status


@dataclass
class Asker:
    """The open page that the requests are for."""

    url: str
    request: Request
    waiting: int = 0  # its requests that wait for a host's delay to pass
    is_over: bool = False


class Courier:
    def __init__(self, session: Session) -> None:
        self._session, self._crawl = session, session.crawl
        self._hosts = session.crawl.frontier.hosts
        self._robots_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._scripts: OrderedDict[tuple[str, str], tuple[float, Response]] = OrderedDict()

    @contextmanager
    def holding(self, host: str) -> Iterator[None]:
        """Meanwhile the frontier does not take the host's turns for new pages."""
        self._hosts[host].held += 1
        try:
            yield
        finally:
            self._hosts[host].held -= 1
            self._session.wake()

    async def script(self, request: Request, asker: Asker) -> Response:
        """A site's pages share their script files. A script at another kind of address may be data, such as JSONP."""
        key, now = (origin_of(asker.url), request.url), self._crawl.clock()
        if (kept := self._scripts.get(key)) and kept[0] > now:
            return kept[1]
        response = await self.fetch(request, asker)
        is_file = request.url.partition("?")[0].endswith((".js", ".mjs")) and response.status == 200
        if is_file and b"no-store" not in (response.headers.get("Cache-Control") or b""):
            self._scripts.pop(key, None)
            self._scripts[key] = now + _SCRIPTS_KEPT_FOR, response.replace(request=None)
            while len(self._scripts) > _SCRIPTS_KEPT or self._script_bytes() > _SCRIPT_BYTES_KEPT:
                self._scripts.popitem(last=False)
        return response

    async def fetch(self, request: Request, asker: Asker, is_robots: bool = False) -> Response:
        """Follow redirects here, where each step is checked. Raises Unanswered."""
        for _ in range(robots.MAX_REDIRECTS + 1):
            if not is_robots:
                await self._check_permission(request, asker)
            response = await self._download(request, asker)
            location = response.headers.get("Location")
            if response.status not in _REDIRECTS or not location:
                return response
            request = _redirected(request, response.status, location.decode("utf-8", "replace"))
        raise Unanswered(TOO_MANY_REDIRECTS, status=response.status)

    def _script_bytes(self) -> int:
        return sum(len(response.body) for _, response in self._scripts.values())

    async def _check_permission(self, request: Request, asker: Asker) -> None:
        if reason := self._crawl.block_reason(Entry.of(request.url)):
            raise Unanswered(reason)
        rules = await self._rules(origin_of(request.url), asker)
        if rules.failure:
            raise Unanswered(rules.failure, rules.result)
        if not rules.allows(request.url, self._crawl.agent):
            raise Unanswered(FORBIDDEN_BY_ROBOTS)
        if request.method == "POST" and origin_of(request.url) != origin_of(asker.url):
            # Playwright answers the browser's preflights itself, always with yes.
            headers = {"Origin": origin_of(asker.url), "Access-Control-Request-Method": "POST"}
            preflight = request.replace(method="OPTIONS", body=b"", headers=headers)
            if not is_shared_with(asker.url, await self._download(preflight, asker)):
                raise Unanswered(CORS)

    async def _rules(self, origin: str, asker: Asker) -> Rules:
        frontier = self._crawl.frontier
        async with self._robots_locks.setdefault(origin, asyncio.Lock()):
            rules = frontier.robots.get(origin)
            if rules is None or rules.expires_at <= self._crawl.clock():
                rules = await self._session.in_thread(self._stored_rules, origin) or await self._ask(origin, asker)
                frontier.learn_rules(origin, rules, self._crawl.agent)
            return rules

    async def _ask(self, origin: str, asker: Asker) -> Rules:
        request = Request(f"{origin}/robots.txt", meta={KEEP_FIRST_BYTES: robots.MAX_BYTES})
        try:
            response = await self.fetch(request, asker, is_robots=True)
            body = response.body[: robots.MAX_BYTES + 1] if 200 <= response.status < 300 else b""
        except Unanswered as error:
            if asker.is_over:  # which says nothing about the origin
                raise
            if error.status not in _REDIRECTS:
                return Rules(self._crawl.clock() + _ROBOTS_AGAIN_AFTER, None, error.reason, error.result)
            body = b""
        return await self._session.in_thread(self._save_rules, origin, body)

    def _stored_rules(self, origin: str) -> Rules | None:
        with self._crawl.store.read() as db:
            stored = db.hosts.robots(origin)
        is_fresh = stored and stored[0] + robots.MAX_AGE > self._crawl.clock()
        return Rules.parse(stored[1], stored[0]) if stored and is_fresh else None

    def _save_rules(self, origin: str, body: bytes) -> Rules:
        now = self._crawl.clock()
        with self._crawl.store.write() as db:
            db.hosts.save_robots(origin, now, body)
        return Rules.parse(body, now)

    async def _download(self, request: Request, asker: Asker) -> Response:
        host, clock = host_of(request.url), self._crawl.clock
        # One site's script must not act as the user on another site.
        meta = {"dont_redirect": True, "verbatim_url": True, HAS_ITS_TURN: True, FOR_PAGE: Fetch.of(asker.request)}
        meta["dont_merge_cookies"] = host != host_of(asker.url)
        meta |= {name: asker.request.meta[name] for name in _INHERITED if name in asker.request.meta}
        if "_scheme_proxy" in asker.request.meta:  # from the environment, which is asked again for each host
            del meta["proxy"]
        with self.holding(host):
            await self._wait_for_turn(host, asker)
            self._hosts.start(host, clock())
            try:
                response = await self._session.spider.crawler.engine.download_async(
                    request.replace(meta=request.meta | meta)
                )
            except Exception as error:
                result, reason = (describe_refusal if isinstance(error, IgnoreRequest) else describe_failure)(error)
                raise Unanswered(reason, result) from error
            finally:
                self._hosts.end(host, clock(), contacted=True)
            if response.status in (429, 503):
                self._hosts.note_failure(host, clock(), retry_after(response.headers.get("Retry-After"), clock()))
            else:
                self._hosts.note_answer(host, clock())
        if response.status in (408, 429) or (response.status >= 500 and request.method != "OPTIONS"):
            raise Unanswered(HTTP(response.status), Result.RETRY, response.status)
        return response

    async def _wait_for_turn(self, host: str, asker: Asker) -> None:
        while not asker.is_over:
            now = self._crawl.clock()
            wait = self._hosts.ready_at(host, is_holder=True) - now
            if wait <= 0:
                return
            if self._hosts[host].backoff_until - now > _LONGEST_WAIT:
                raise Unanswered(HOST_RESTING, Result.RETRY, 429)
            asker.waiting += wait < inf
            try:
                await asyncio.sleep(min(wait, _POLL))
            finally:
                asker.waiting -= wait < inf
        raise Unanswered(PAGE_CLOSED)


def is_shared_with(page_url: str, response: Response) -> bool:
    """Whether CORS lets the page read the response."""
    origin, allowed = origin_of(page_url), response.headers.get("Access-Control-Allow-Origin")
    return origin_of(response.url) == origin or allowed in (b"*", origin.encode())


def _redirected(request: Request, status: int, location: str) -> Request:
    url = resolve(location, request.url)
    if url is None:
        raise Unanswered(BAD_REDIRECT)
    request, source = request.replace(url=url), request.url
    request.meta["redirect_urls"] = [*request.meta.get("redirect_urls", []), source]
    if origin_of(url) != origin_of(source):
        request.headers.pop("Authorization", None)
    if request.method == "POST" and status not in (307, 308):
        request.headers.pop("Content-Type", None)
        return request.replace(method="GET", body=b"")
    return request
