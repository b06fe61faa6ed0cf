"""From a page as it came to the page as its scripts leave it, or to the reason why there is none."""

import asyncio
import logging
from contextlib import suppress

from playwright.async_api import Error
from scrapy import Request
from scrapy.http import HtmlResponse, Response
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from focused.features.browser.chromium import Chromium
from focused.features.browser.courier import Asker, Courier, Unanswered
from focused.features.browser.reasons import CRASHED, SCRIPT_REQUEST
from focused.features.browser.shells import is_shell_html
from focused.features.browser.tab import Tab
from focused.features.browser.traffic import Traffic
from focused.language.display import printable
from focused.pages.formats import decode
from focused.records.entry import Kind
from focused.records.errors import FocusedError
from focused.records.outcome import Result
from focused.records.page import Download
from focused.records.urls import origin_of
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.middlewares.analysis import download_of
from focused.scrapy_ext.session import Session

logger = logging.getLogger("focused.browser")

_PAGES_AT_ONCE = 4
# After these a new page is taken as it is: the request that keeps failing may be only a counter's.
_RETRIES = 2
_LARGEST_PAGE = 2**28  # where the user has lifted the size cap


class Renderer:
    def __init__(self, session: Session) -> None:
        settings = session.spider.crawler.settings
        self._session, self._chromium, self._courier = session, Chromium(settings), Courier(session)
        self._max_bytes = settings.getint("DOWNLOAD_MAXSIZE") or _LARGEST_PAGE
        self._seconds = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._places = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._warned: set[tuple[str, str]] = set()

    async def render(self, fetch: Fetch, request: Request, response: Response) -> Request | Response | None:
        """A request if a script redirects. With None, the fetch's outcome says why."""
        try:
            with self._courier.holding(fetch.entry.host):
                async with self._places:
                    return await self._render(fetch, request, response)
        except Unanswered as error:
            fetch.outcome.result, fetch.outcome.reason = error.result, error.reason
            return None

    async def close(self) -> None:
        await self._chromium.close()

    async def _render(self, fetch: Fetch, request: Request, response: Response) -> Request | Response:
        download = download_of(fetch, response)
        encoding = decode(download)[0] if _declares_encoding(download) or not download.body.isascii() else "utf-8"
        asker = Asker(download.url, request)
        traffic = Traffic(self._courier, asker, _for_the_browser(response, download, encoding), self._max_bytes)
        try:
            async with self._chromium.context((request.headers.get("User-Agent") or b"").decode("latin-1")) as context:
                seconds = request.meta.get("download_timeout") or self._seconds
                html = await Tab(traffic, asker, self._max_bytes).read(context, seconds, self._must_stop)
        except (Unanswered, FocusedError):
            raise
        except Exception as error:  # not only Error: Playwright raises a bare Exception once its driver is gone
            logger.log(logging.DEBUG if isinstance(error, Error) else logging.INFO, "Rendering failed", exc_info=True)
            # Another page may have brought the browser down.
            raise Unanswered(CRASHED, Result.FAILED if fetch.entry.attempts else Result.RETRY) from error
        if traffic.moved_to:
            headers = {name: values for name, values in request.headers.items() if name != b"Content-Type"}
            return request.replace(url=traffic.moved_to, method="GET", body=b"", headers=headers)
        if traffic.unanswered:
            self._weigh(fetch, traffic.unanswered, is_shell_html(html))
        return _as_response(html, response, encoding)

    def _weigh(self, fetch: Fetch, unanswered: list[tuple[str, Unanswered]], is_empty: bool) -> None:
        """Raise if the page should not be kept without what it asked for."""
        entry = fetch.entry
        missed = [(url, error) for url, error in unanswered if is_empty or origin_of(url) == origin_of(entry.url)]
        passing = [error for _, error in missed if error.result is Result.RETRY]
        if passing and entry.attempts < _RETRIES:
            raise Unanswered(SCRIPT_REQUEST(passing[0].reason), Result.RETRY)
        if entry.kind == Kind.REVISIT and (passing or is_empty):  # what the store has is better
            raise Unanswered(SCRIPT_REQUEST((passing or [missed[0][1]])[0].reason), Result.FAILED)
        for url, error in missed:
            if (entry.host, str(error)) not in self._warned:
                self._warned.add((entry.host, str(error)))
                logger.warning(printable(f"{entry.url} was rendered without {url[:200]}: {error}"))

    def _must_stop(self) -> bool:
        crawl = self._session.crawl
        is_late = crawl.clock() > crawl.budget.started_at + (crawl.options.max_time or float("inf"))
        return is_late or bool(self._session.error) or not self._session.spider.crawler.crawling


def _declares_encoding(download: Download) -> bool:
    return bool(http_content_type_encoding(download.content_type) or html_body_declared_encoding(download.body))


def _for_the_browser(response: Response, download: Download, encoding: str) -> Response:
    """A page's scripts are read in its encoding, which Chromium never guesses to be UTF-8."""
    document = response.replace(headers=response.headers.copy())
    if not _declares_encoding(download):
        document.headers["Content-Type"] = "text/html; charset=utf-8" if encoding == "utf-8" else "text/html"
    return document


def _as_response(html: str, response: Response, encoding: str) -> Response:
    """In the page's own encoding where it fits, since the queries of its links are written in that."""
    body, charset = html.encode(), "utf-8"
    with suppress(UnicodeError):
        body, charset = html.encode(encoding), encoding
    headers = response.headers.copy()
    headers["Content-Type"] = f"text/html; charset={charset}"
    headers.pop("Content-Length", None)
    return response.replace(cls=HtmlResponse, headers=headers, body=body, encoding=charset)
