"""The download handler for HTTP and HTTPS.

Scrapy's own handler resolves names where no guard can see the answer, knows no IPv6 by default, caches DNS for ever,
and keeps a connection open for minutes to every host that it has met.
"""

import socket
from collections.abc import Callable
from time import monotonic
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.connector import Connection
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.misc import load_object
from yarl import URL

from focused.frontier.addresses import AddressGuard, literal_address
from focused.scrapy_ext.fetch import Fetch

KEEP_FIRST_BYTES = "_focused_keep_first_bytes"  # in a request's meta: cut the body there instead of failing
PAGES_ONLY = "_focused_pages_only"  # in a request's meta: hang up on an image, audio or video
_DNS_CACHE_SECONDS = 300
_LONGEST_HEADER = 64 * 1024


class GuardedResolver(AbstractResolver):
    """The connection goes to the very answer that was checked, so DNS cannot say one thing and then another."""

    def __init__(self, resolver: AbstractResolver, guard: AddressGuard) -> None:
        self._resolver, self._guard = resolver, guard

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await self._resolver.resolve(host, port, family)
        allowed = self._guard.open_among(host.rstrip("."), [answer["host"] for answer in answers])
        return [answer for answer in answers if answer["host"] in allowed]

    async def close(self) -> None:
        await self._resolver.close()


class NotAPage(Exception):
    pass


class LeaseLost(Exception):
    pass


class LeasedConnector(aiohttp.TCPConnector):
    """A worker may be frozen between choosing a request and sending it, so it looks at its lease at the last moment."""

    def __init__(self, has_lease: Callable[[], bool], **options: Any) -> None:
        super().__init__(**options)
        self._has_lease = has_lease

    async def connect(self, *arguments: Any, **options: Any) -> Connection:
        connection = await super().connect(*arguments, **options)
        if not self._has_lease():
            connection.close()
            raise LeaseLost
        return connection


class HttpHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        session = getattr(crawler.spider, "session", None)
        # A spider that is not ours has no seeds to go by, and is not guarded.
        self._guard: AddressGuard | None = session.crawl.guard if session else None
        self._has_lease: Callable[[], bool] = session.crawl.has_lease if session else lambda: True
        self._resolver_class = load_object(crawler.settings["FOCUSED_DNS_RESOLVER"])
        self._max_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._verifies = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._clients: dict[tuple[bool, AddressGuard | None], aiohttp.ClientSession] = {}

    async def download_request(self, request: Request) -> Response:
        url, proxy, began = URL(request.url, encoded=True), request.meta.get("proxy"), monotonic()
        name = (url.raw_host or "").rstrip(".")
        guard = self._guard.for_url(request.url) if self._guard else None
        if guard and (address := literal_address(name)):
            guard.open_among(name, [str(address)])
        headers = [
            (key.decode(), value.decode("utf-8", "replace"))
            for key, values in request.headers.items()
            for value in values
        ]
        options: dict[str, Any] = {"timeout": aiohttp.ClientTimeout(request.meta.get("download_timeout"))}
        if proxy:
            options["proxy"] = proxy
            if url.scheme == "https":  # for the proxy's eyes, not the site's
                options["proxy_headers"] = [pair for pair in headers if pair[0] == "Proxy-Authorization"]
                headers = [pair for pair in headers if pair[0] != "Proxy-Authorization"]
        asking = self._client(bool(proxy), guard).request(
            request.method, url, headers=headers, data=request.body or None, allow_redirects=False, **options
        )
        async with asking as answer:
            request.meta["download_latency"] = monotonic() - began
            body = await self._read(answer, request)
        if fetch := Fetch.of(request):
            fetch.header_names = [name for name, _ in answer.raw_headers]
        received = Headers(answer.raw_headers)
        kind = responsetypes.from_args(headers=received, url=request.url, body=body)
        return kind(request.url, status=answer.status, headers=received, body=body)

    async def _read(self, answer: aiohttp.ClientResponse, request: Request) -> bytes:
        limit, enough = request.meta.get("download_maxsize", self._max_bytes), request.meta.get(KEEP_FIRST_BYTES)
        is_media = answer.content_type.startswith(("image/", "audio/", "video/"))
        if is_media and answer.status == 200 and request.meta.get(PAGES_ONLY):
            raise NotAPage
        if limit and not enough and (answer.content_length or 0) > limit:
            raise DownloadCancelledError(f"{request.url} is larger than {limit} bytes")
        body = bytearray()
        async for chunk in answer.content.iter_any():
            body += chunk
            if enough and len(body) > enough:
                break
            if limit and len(body) > limit:
                raise DownloadCancelledError(f"{request.url} is larger than {limit} bytes")
        return bytes(body)

    def _client(self, is_proxied: bool, guard: AddressGuard | None) -> aiohttp.ClientSession:
        """With a proxy, the only name resolved here is the proxy's, which the user chose."""
        if (key := (is_proxied, guard)) not in self._clients:
            resolver = self._resolver_class()
            connector = LeasedConnector(
                self._has_lease,
                resolver=GuardedResolver(resolver, guard) if guard and not is_proxied else resolver,
                ttl_dns_cache=_DNS_CACHE_SECONDS,
                limit=0,
                keepalive_timeout=3,
                ssl=self._verifies,
            )
            self._clients[key] = aiohttp.ClientSession(
                connector=connector,
                cookie_jar=aiohttp.DummyCookieJar(),  # Scrapy's middlewares see to cookies and decompression
                auto_decompress=False,
                skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
                max_field_size=_LONGEST_HEADER,
            )
            # When a server hangs up, aiohttp would ask again at once, within the host's delay.
            self._clients[key]._retry_connection = False
        return self._clients[key]

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()
