"""Sends the pages that need it through the browser, and counts the shells that went without."""

from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response

from focused.features.browser.fields import BrowserFields
from focused.features.browser.reasons import EMPTY_SHELL
from focused.features.browser.shells import could_be_shell, is_shell
from focused.pages.formats import is_html
from focused.records.entry import LISTINGS, Kind
from focused.records.outcome import Result
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.middlewares.analysis import download_of
from focused.scrapy_ext.session import Session, SessionPart
from focused.topics.scope import url_matcher

if TYPE_CHECKING:
    from focused.features.browser.renderer import Renderer

RENDERED = "rendered"  # among a response's flags
# They speak for the shell. What its scripts load may change while it stays the same.
_VALIDATORS = ("etag", "last-modified")


class RenderMiddleware(SessionPart):
    """Stands between decompression and analysis, so that everything after it sees only the rendered page."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # A page is stored once for all topics, so one topic's revisit must not replace it with its shell.
        topics = [BrowserFields.of(topic.definition) for topic in session.crawl.topics]
        if not any(topic.needs_browser for topic in topics):
            raise NotConfigured
        self._takes_shells = any(topic.render for topic in topics)
        self._is_listed = url_matcher([pattern for topic in topics for pattern in topic.render_urls])
        self._renderer: Renderer | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = super().from_crawler(crawler)
        crawler.signals.connect(middleware.closed, signals.spider_closed)
        return middleware

    def process_request(self, request: Request) -> None:
        """The page may have been stored before its pattern was given."""
        if (fetch := Fetch.of(request)) and fetch.entry.kind == Kind.REVISIT and self._is_listed(fetch.entry.url):
            fetch.entry.etag = fetch.entry.last_modified = None

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        fetch = Fetch.of(request)
        if fetch is None or response.status != 200 or fetch.entry.kind in (Kind.ROBOTS, *LISTINGS):
            return response
        download = download_of(fetch, response)
        if not is_html(download) or not (self._is_listed(download.url) or (self._takes_shells and is_shell(download))):
            return response
        with self.session.stopping_on_error():
            rendered = await self._get_renderer().render(fetch, request, response)
            fetch.outcome.as_sent = download
            if isinstance(rendered, Response):
                rendered.flags.append(RENDERED)
                for name in _VALIDATORS:
                    rendered.headers.pop(name, None)
            if rendered is not None:
                return rendered
        raise IgnoreRequest(fetch.outcome.reason)

    async def closed(self) -> None:
        if self._renderer:
            await self._renderer.close()

    def _get_renderer(self) -> "Renderer":
        if self._renderer is None:
            from focused.features.browser.program import check_extra

            check_extra()
            from focused.features.browser.renderer import Renderer

            self._renderer = Renderer(self.session)
        return self._renderer


class ShellMiddleware(SessionPart):
    """Comes after the analysis, whose text rules out nearly every page for nothing."""

    def process_response(self, request: Request, response: Response) -> Response:
        if (fetch := Fetch.of(request)) is None or fetch.outcome.result is not Result.FETCHED:
            return response
        analysis, download = fetch.outcome.analysis, fetch.outcome.download
        is_suspect = analysis and could_be_shell(analysis.page) and RENDERED not in response.flags
        if is_suspect and download and is_shell(download):
            fetch.outcome.reason, fetch.outcome.is_incomplete = EMPTY_SHELL, True
            for name in _VALIDATORS:  # or a later refresh with a browser would get only a 304
                download.headers.pop(name, None)
        return response
