"""The requests of one fetch with an account. They share the turn that the frontier gave it, a delay apart."""

import asyncio

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import Response

from focused.features.logins.account import Account
from focused.features.logins.actions import Sign, sign_of_url
from focused.features.logins.reasons import CRAWL_STOPPED
from focused.features.logins.walls import WallCheck
from focused.frontier import robots
from focused.middlewares import retry_after
from focused.records.errors import ReasonedError
from focused.records.reasons import HTTP
from focused.records.urls import host_of, origin_of
from focused.scrapy_ext.fetch import HAS_ITS_TURN, Fetch
from focused.scrapy_ext.handlers.http import KEEP_FIRST_BYTES
from focused.scrapy_ext.retrying import MAY_PASS

_ASIDE = {
    "dont_redirect": True,
    "dont_merge_cookies": True,
    "dont_cache": True,
    "verbatim_url": True,
    HAS_ITS_TURN: True,
}
_LONGEST_SLEEP = 0.5


class TryLater(ReasonedError):
    """The request failed in a way that may pass."""


class SignedFetch:
    def __init__(self, fetch: Fetch, account: Account, compression: HttpCompressionMiddleware) -> None:
        self.account = account
        self.must_rest = False  # the frontier has kept the delay before the first request
        self._fetch, self._compression = fetch, compression
        self._crawl, self._crawler = fetch.session.crawl, fetch.session.spider.crawler
        self._rules: dict[str, robots.Rules] = {}

    async def page(self, request: Request) -> WallCheck:
        """The request that the frontier gave out, which has been through the middlewares."""
        signed = self.account.signed(request)
        response = await self._send(signed, is_aside=False)
        request.meta["download_latency"] = signed.meta.get("download_latency")
        unpacked = self._compression.process_response(signed, response)
        assert isinstance(unpacked, Response), "decompression makes no request"
        return WallCheck(self._fetch.entry.url, unpacked)

    async def aside(
        self, url: str, body: bytes | None = None, headers: dict[str, str] | None = None, first_bytes: int = 0
    ) -> WallCheck:
        """A GET or POST that is no page of the crawl. It is neither logged nor stored."""
        meta = _ASIDE | ({KEEP_FIRST_BYTES: first_bytes} if first_bytes else {})
        headers = (headers or {}) | ({"Accept-Encoding": "identity"} if first_bytes else {})
        request = Request(url, method="GET" if body is None else "POST", body=body, headers=headers, meta=meta)
        response = await self._send(self.account.signed(request), is_aside=True)
        if response.status in MAY_PASS:
            now = self._crawl.clock()
            wait = retry_after(response.headers.get("Retry-After"), now)
            self._crawl.frontier.hosts.note_failure(host_of(url), now, wait)
            self._fetch.outcome.retry_at = None if wait is None else now + wait
            raise TryLater(HTTP(response.status))
        return WallCheck(url, response)

    async def is_allowed(self, url: str) -> bool:
        """By robots.txt. A login form may be on an origin that the frontier has never met."""
        origin = origin_of(url)
        rules = self._rules.get(origin) or self._crawl.frontier.robots.get(origin)
        if rules is None or rules.failure:
            target: str | None = f"{origin}/robots.txt"
            for _ in range(robots.MAX_REDIRECTS + 1):
                if target and sign_of_url(target) is Sign.READS:
                    answer = await self.aside(target, first_bytes=robots.MAX_BYTES)
                    target = answer.redirect
            body = answer.response.body if answer.status == 200 else b""
            rules = self._rules[origin] = robots.Rules.parse(body, self._crawl.clock())
            host = self._crawl.frontier.hosts[host_of(url)]
            host.crawl_delay = max(host.crawl_delay, rules.crawl_delay(self._crawl.agent))
        return rules.allows(url, self._crawl.agent)

    async def _send(self, request: Request, is_aside: bool) -> Response:
        hosts, name, clock = self._crawl.frontier.hosts, host_of(request.url), self._crawl.clock
        host, downloader = hosts[name], self._crawler.engine.downloader
        host.active += 1  # so that the frontier holds back, if this is another host than the page's
        try:
            while self.must_rest or name != self._fetch.entry.host:
                last = max(host.ended_at, host.started_at) if host.active > 2 else host.ended_at
                if (wait := max(last + max(hosts.delay, host.crawl_delay), host.backoff_until) - clock()) <= 0:
                    break
                if not self._crawler.crawling:
                    raise TryLater(CRAWL_STOPPED)
                await asyncio.sleep(min(wait, _LONGEST_SLEEP))
            host.started_at, self.must_rest = clock(), True
            download = downloader.handlers.download_request_async
            response = await (
                downloader.middleware.download_async(download, request) if is_aside else download(request)
            )
        finally:
            hosts.end(name, clock(), contacted=True)
        assert isinstance(response, Response), "redirects are turned off"
        self.account.take_cookies(request, response)
        return response
