"""The download handler for HTTP and HTTPS.

Scrapy's own handler resolves names where no guard can see the answer, knows no IPv6 by default, caches DNS for ever,
and keeps a connection open for minutes to every host that it has met.
"""

import asyncio
import socket
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.connector import Connection
from scrapy import Request, signals
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.utils._download_handlers import check_stop_download, make_response
from scrapy.utils.misc import load_object
from yarl import URL

from focused.frontier.addresses import AddressGuard, literal_address
from focused.scrapy_ext.bodies import CHUNK, Body
from focused.scrapy_ext.failures import BrokenBody, LeaseLost, NotAPage, PartialContent, ProxyWantsLogin
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.handlers.codings import decode, known_codings
from focused.scrapy_ext.handlers.protocol import LONGEST_HEAD, LenientProtocol
from focused.scrapy_ext.handlers.tls import tls_context
from focused.scrapy_ext.session import session_of

KEEP_FIRST_BYTES = "_focused_keep_first_bytes"  # in a request's meta: cut the body there instead of failing
PAGES_ONLY = "_focused_pages_only"  # in a request's meta: hang up on an image, audio or video
_DNS_CACHE_SECONDS, _NAMES_CACHED = 300, 10_000
_LONGEST_LOOK_UP = 5.0  # behind a proxy, where DNS may never answer
_MOST_HEADERS = 2000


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


class LocalNames:
    """What names mean here, though a proxy will resolve them again. One that means nothing here has no address."""

    def __init__(self, resolver: AbstractResolver) -> None:
        self.resolver = resolver
        self._known: dict[str, tuple[float, list[str]]] = {}

    async def addresses(self, name: str) -> list[str]:
        until, found = self._known.get(name, (0.0, []))
        if until <= monotonic():
            try:
                async with asyncio.timeout(_LONGEST_LOOK_UP):
                    found = [answer["host"] for answer in await self.resolver.resolve(name, 0, socket.AF_UNSPEC)]
            except (OSError, UnicodeError):
                pass  # an earlier answer still counts
            self._known[name] = monotonic() + _DNS_CACHE_SECONDS, found
            if len(self._known) > _NAMES_CACHED:
                del self._known[next(iter(self._known))]
        return found


class LeasedConnector(aiohttp.TCPConnector):
    """A worker may be frozen between choosing a request and sending it, so it looks at its lease at the last moment."""

    def __init__(self, has_lease: Callable[[], bool], **options: Any) -> None:
        super().__init__(**options)
        self._has_lease = has_lease
        self._factory = partial(LenientProtocol, loop=self._loop)  # type: ignore[assignment]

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
        session = session_of(crawler)
        # A spider that is not ours has no seeds to go by, and is not guarded.
        self._guard: AddressGuard | None = session.crawl.guard if session else None
        self._has_lease: Callable[[], bool] = session.crawl.has_lease if session else lambda: True
        self._resolver_class = load_object(crawler.settings["FOCUSED_DNS_RESOLVER"])
        self._max_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._decodes = crawler.settings.getbool("COMPRESSION_ENABLED")
        self._folder = session.crawl.store.folder if session else None  # the system's /tmp may itself be in memory
        self._local_names = LocalNames(self._resolver_class())
        self._bind_address = crawler.settings["DOWNLOAD_BIND_ADDRESS"]
        self._tls = tls_context(crawler.settings)
        self._clients: dict[tuple[object, ...], aiohttp.ClientSession] = {}

    async def download_request(self, request: Request) -> Response:
        limit, enough = request.meta.get("download_maxsize", self._max_bytes), request.meta.get(KEEP_FIRST_BYTES, 0)
        with Body(self._folder, limit, enough) as sent, Body(self._folder, limit, enough) as decoded:
            answer, stop = await self._ask(request, sent)
            headers, body = Headers(answer.raw_headers), sent
            if self._decodes and request.method != "HEAD" and "Content-Encoding" in headers:
                codings = known_codings(b",".join(headers.pop("Content-Encoding")).decode("latin-1"))
                if codings and sent.size:
                    body = decoded
                    _decode(sent, codings, decoded, answer.status)
                    sent.clear()
            if fetch := Fetch.of(request):
                fetch.header_names = [name for name, _ in answer.raw_headers]
                await fetch.make_room(body.size)
            content = body.read()
        version = f"HTTP/{answer.version.major}.{answer.version.minor}" if answer.version else None
        return make_response(request.url, answer.status, headers, content, protocol=version, stop_download=stop)

    async def _ask(self, request: Request, body: Body) -> tuple[aiohttp.ClientResponse, StopDownload | None]:
        url, proxy = URL(request.url, encoded=True), request.meta.get("proxy")
        name = (url.raw_host or "").rstrip(".")
        guard = self._guard.for_url(request.url) if self._guard else None
        if guard and (address := literal_address(name)):
            guard.open_among(name, [str(address)])
        elif guard and proxy:
            guard.check_for_proxy(name, await self._local_names.addresses(name))
        headers = [
            (key.decode(), value.decode("utf-8", "surrogateescape"))
            for key, values in request.headers.items()
            for value in values
        ]
        options: dict[str, Any] = {"timeout": aiohttp.ClientTimeout(request.meta.get("download_timeout"))}
        if proxy:
            options["proxy"] = proxy
            if url.scheme == "https":  # for the proxy's eyes, not the site's
                options["proxy_headers"] = [pair for pair in headers if pair[0] == "Proxy-Authorization"]
                headers = [pair for pair in headers if pair[0] != "Proxy-Authorization"]
        began = monotonic()
        asking = self._client(bool(proxy), guard, request.meta.get("bindaddress", self._bind_address)).request(
            request.method, url, headers=headers, data=request.body or None, allow_redirects=False, **options
        )
        async with asking as answer:
            request.meta["download_latency"] = monotonic() - began
            _check_head(answer, request)
            body.expect(answer.content_length or 0)
            head = {"headers": Headers(answer.raw_headers), "body_length": answer.content_length}
            if stop := check_stop_download(signals.headers_received, self.crawler, request, **head):
                return answer, stop
            async for chunk in answer.content.iter_any():
                body.write(chunk)
                stop = check_stop_download(signals.bytes_received, self.crawler, request, data=chunk)
                if stop or body.has_enough:
                    break
        return answer, stop

    def _client(self, is_proxied: bool, guard: AddressGuard | None, bind: Any) -> aiohttp.ClientSession:
        """With a proxy, the only name resolved here is the proxy's, which the user chose."""
        local = (bind, 0) if isinstance(bind, str) else bind and tuple(bind)
        if (key := (is_proxied, guard, local)) not in self._clients:
            resolver = self._resolver_class()
            connector = LeasedConnector(
                self._has_lease,
                resolver=GuardedResolver(resolver, guard) if guard and not is_proxied else resolver,
                ttl_dns_cache=_DNS_CACHE_SECONDS,
                local_addr=local,
                limit=0,
                keepalive_timeout=3,
                ssl=self._tls,
            )
            self._clients[key] = aiohttp.ClientSession(
                connector=connector,
                cookie_jar=aiohttp.DummyCookieJar(),  # Scrapy's middleware sees to cookies
                auto_decompress=False,
                skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
                max_field_size=LONGEST_HEAD,
                max_headers=_MOST_HEADERS,
                read_bufsize=CHUNK,
            )
            # When a server hangs up, aiohttp would ask again at once, within the host's delay.
            self._clients[key]._retry_connection = False
        return self._clients[key]

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()
        await self._local_names.resolver.close()


def _check_head(answer: aiohttp.ClientResponse, request: Request) -> None:
    if answer.status == 407:  # not the site's answer, so it says nothing of the page, or of robots.txt
        raise ProxyWantsLogin
    if answer.status == 206 and "Range" not in request.headers:
        raise PartialContent
    is_media = answer.content_type.startswith(("image/", "audio/", "video/"))
    if is_media and answer.status == 200 and request.meta.get(PAGES_ONLY):
        raise NotAPage


def _decode(sent: Body, codings: list[str], decoded: Body, status: int) -> None:
    try:
        decode(sent, codings, decoded)
    except BrokenBody:
        if status < 300:  # a redirect or an error means the same without its body
            raise
        decoded.clear()
