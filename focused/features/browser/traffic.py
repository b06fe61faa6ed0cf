"""Answers what one open page asks for. The browser itself has no network."""

import re
from collections import Counter
from contextlib import suppress
from time import monotonic

from playwright.async_api import Error, Page, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.http import Response

from focused.features.browser.courier import Asker, Courier, Unanswered, is_shared_with
from focused.features.browser.reasons import CORS, MANY_REQUESTS
from focused.records.reasons import TOO_LARGE
from focused.records.urls import fingerprint, resolve

_MOST_REQUESTS = 100
# A page that asks the same again and again is polling, with a time or a random number to get past caches.
_MOST_REPEATS = 3
_CACHE_BUSTER = re.compile(r"(?<==)(?:1\d{12}|0\.\d{8,})(?=&|$)")
_DATA = ("xhr", "fetch")
_NOT_SENT = ("accept-encoding", "content-length", "cookie", "host", "user-agent", "sec-", "if-", "proxy-", ":")
_NOT_SHOWN = ("content-encoding", "content-length", "content-disposition", "transfer-encoding", "link", "refresh")


class Traffic:
    def __init__(self, courier: Courier, asker: Asker, document: Response, max_bytes: int) -> None:
        self.pending = 0
        self.active_at = monotonic()
        self.moved_to: str | None = None  # where a script has sent the reader
        self.unanswered: list[tuple[str, Unanswered]] = []
        self._courier, self._asker, self._bytes_left = courier, asker, max_bytes
        self._document: Response | None = document
        self._asked: Counter[tuple[str, bytes]] = Counter()

    async def attach(self, page: Page) -> None:
        self._page = page
        await page.context.route("**/*", self._route)

    async def _route(self, route: Route) -> None:
        asked = route.request
        with suppress(Error):  # the page may close at any moment
            if asked.is_navigation_request():
                await self._navigate(route)
            elif asked.resource_type == "stylesheet":  # bundlers give up on a page whose styles fail
                await route.fulfill(content_type="text/css", body="")
            elif (request := self._wanted(asked)) and (response := await self._fetch(request, asked.resource_type)):
                await _fulfil(route, response)
            else:
                await route.abort("blockedbyclient")

    async def _navigate(self, route: Route) -> None:
        """Only the page itself is ever opened. A 204 leaves a window or a frame as it is."""
        asked, is_main = route.request, False
        with suppress(Error):  # a new window has no frame yet
            is_main = asked.frame is self._page.main_frame
        if is_main and (document := self._document):
            self._document = None
            await _fulfil(route, document)
            return
        url = resolve(asked.url)
        if is_main and url and asked.method == "GET" and fingerprint(url) != fingerprint(self._asker.url):
            self.moved_to = self.moved_to or url
        await route.fulfill(status=204)

    def _wanted(self, asked: BrowserRequest) -> Request | None:
        is_data, url = asked.resource_type in _DATA, resolve(asked.url)
        # Many sites read their data with a POST. The other methods only change things.
        if not url or not (is_data or asked.resource_type == "script") or asked.method not in ("GET", "HEAD", "POST"):
            return None
        body = asked.post_data_buffer or b""
        key = (_CACHE_BUSTER.sub("", url), body)
        if self._asked[key] >= _MOST_REPEATS:
            return None
        if self._asked.total() >= _MOST_REQUESTS:
            self._note(url, Unanswered(MANY_REQUESTS(_MOST_REQUESTS)))
            return None
        self._asked[key] += 1
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_NOT_SENT)}
        headers.setdefault("accept", "*/*")
        return Request(url, method=asked.method, headers=headers, body=body, meta={"verbatim_url": True})

    async def _fetch(self, request: Request, kind: str) -> Response | None:
        self.pending += 1
        try:
            if self._bytes_left <= 0:
                raise Unanswered(TOO_LARGE)
            response = await (self._courier.script if kind == "script" else self._courier.fetch)(request, self._asker)
            self._bytes_left -= len(response.body)
            if self._bytes_left < 0:
                raise Unanswered(TOO_LARGE)
            # The browser does not see redirects, and would take another origin's answer for the page's own.
            if kind in _DATA and response.url != request.url and not is_shared_with(self._asker.url, response):
                raise Unanswered(CORS)
            return response
        except Unanswered as error:
            self._note(request.url, error)
            return None
        finally:
            self.pending -= 1
            self.active_at = monotonic()

    def _note(self, url: str, error: Unanswered) -> None:
        if not self._asker.is_over and len(self.unanswered) < _MOST_REQUESTS:
            self.unanswered.append((url, error))


async def _fulfil(route: Route, response: Response) -> None:
    headers = {
        name.decode("latin-1").lower(): (b"\n" if name == b"Set-Cookie" else b", ").join(values).decode("latin-1")
        for name, values in response.headers.items()
    }
    headers = {name: value for name, value in headers.items() if name not in _NOT_SHOWN}
    # Where this is missing, Playwright would let the page read any origin's answer.
    headers.setdefault("access-control-allow-origin", "https://nowhere.invalid")
    await route.fulfill(status=response.status, headers=headers, body=response.body)
