"""The download handler for FTP. Scrapy's own lists no directory, and knows no size cap, timeout or address guard."""

import asyncio
import ftplib
import socket
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import NotSupported
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.misc import load_object

from focused.frontier.addresses import literal_address, name_of
from focused.records.urls import origin_of
from focused.scrapy_ext.bodies import Body
from focused.scrapy_ext.failures import FtpProxy, LeaseLost, MalformedReply
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.handlers.ftp.answers import Answer, Directories, Question, answer, path_of
from focused.scrapy_ext.handlers.ftp.connection import Connection, LoginRefused
from focused.scrapy_ext.handlers.http import KEEP_FIRST_BYTES
from focused.scrapy_ext.session import session_of

_Account = tuple[bytes, bytes] | None
_Key = tuple[str, _Account]
_IDLE_SECONDS = 15.0
_MOST_THREADS = 1000  # they start as needed, and --concurrency bounds the need


class FtpHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        session = session_of(crawler)
        self._crawl = session.crawl if session else None
        self._folder = session.crawl.store.folder if session else None
        self._resolver = load_object(crawler.settings["FOCUSED_DNS_RESOLVER"])()
        self._max_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._threads = ThreadPoolExecutor(_MOST_THREADS, "focused-ftp")
        self._directories = Directories()
        self._idle: dict[_Key, tuple[Connection, asyncio.TimerHandle]] = {}

    async def download_request(self, request: Request) -> Response:
        meta = request.meta
        if meta.get("proxy"):  # going around it would show the site our address
            raise FtpProxy
        if request.method != "GET":
            raise NotSupported(f"FTP has no {request.method}")
        with Body(self._folder, meta.get("download_maxsize", self._max_bytes), meta.get(KEEP_FIRST_BYTES, 0)) as body:
            found = await self._answer(request, body)
            if found.status != 200:
                body.clear()
            if fetch := Fetch.of(request):
                await fetch.make_room(body.size)
            content = body.read()
        headers = Headers(found.headers)
        kind = responsetypes.from_args(headers=headers, url=request.url, body=content)
        return kind(request.url, status=found.status, headers=headers, body=content)

    async def _answer(self, request: Request, body: Body) -> Answer:
        meta, began = request.meta, monotonic()
        etag = (request.headers.get("If-None-Match") or b"").decode("latin-1")
        question = Question(request.url, path_of(request.url), body, etag)
        try:
            async with asyncio.timeout(meta.get("download_timeout")):
                found = await self._ask(question, _account(request), meta.get("download_timeout"))
        except LoginRefused:
            found = Answer(401)
        except ftplib.error_temp:
            found = Answer(503)
        except ftplib.error_perm:  # in the greeting: it will not serve us
            found = Answer(403)
        except ftplib.Error:
            raise MalformedReply from None
        meta["download_latency"] = monotonic() - began
        return found

    async def _ask(self, question: Question, account: _Account, timeout: float | None) -> Answer:
        key, loop = (origin_of(question.url), account), asyncio.get_running_loop()
        connection = self._take(key)
        try:
            if connection and not await loop.run_in_executor(self._threads, connection.is_alive):
                connection.close()
                connection = None
            if connection is None:
                addresses, port = await self._addresses(name_of(question.url)), urlsplit(question.url).port or 21
                self._check_lease()
                connection = Connection(timeout)
                await loop.run_in_executor(self._threads, connection.open, addresses, port, account)
            self._check_lease()
            found = await loop.run_in_executor(self._threads, answer, connection, question, self._directories)
        except BaseException:
            if connection:
                connection.interrupt()
                self._threads.submit(connection.close)  # it may wait for the call that was interrupted
            raise
        if connection.is_reusable and key not in self._idle:
            self._idle[key] = connection, loop.call_later(_IDLE_SECONDS, self._drop, key)
        else:
            connection.leave()
        return found

    async def _addresses(self, name: str) -> list[str]:
        """The connection goes to the very addresses that were checked."""
        if address := literal_address(name):
            answers = [str(address)]
        else:
            answers = [each["host"] for each in await self._resolver.resolve(name, 0, socket.AF_UNSPEC)]
        return self._crawl.guard.open_among(name, answers) if self._crawl else answers

    def _check_lease(self) -> None:
        if self._crawl and not self._crawl.has_lease():
            raise LeaseLost

    def _take(self, key: _Key) -> Connection | None:
        if key not in self._idle:
            return None
        connection, timer = self._idle.pop(key)
        timer.cancel()
        return connection

    def _drop(self, key: _Key) -> None:
        if connection := self._take(key):
            connection.leave()

    async def close(self) -> None:
        for key in list(self._idle):
            self._drop(key)
        self._threads.shutdown(wait=False)
        await self._resolver.close()


def _account(request: Request) -> _Account:
    """A login comes as it would for a web server."""
    scheme, _, encoded = (request.headers.get("Authorization") or b"").partition(b" ")
    if scheme != b"Basic":
        return None
    user, _, password = b64decode(encoded).partition(b":")
    return user, password
