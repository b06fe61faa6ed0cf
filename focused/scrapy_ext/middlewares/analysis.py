"""Reads each response once, before any callback sees it."""

import asyncio
import re

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused import settings as defaults
from focused.pages.formats import is_html
from focused.pages.limits import Unreadable, is_light
from focused.pages.listings.reading import MAX_BYTES, may_be_listing, read_listing
from focused.pages.parse import Redirect
from focused.records.entry import LISTINGS, Entry, Kind
from focused.records.outcome import Result
from focused.records.page import Download, Listing
from focused.records.reasons import HTTP, NOT_A_LISTING, TOO_LARGE
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.judged import JUDGED, Judged
from focused.scrapy_ext.session import Role, SessionPart

# A seed, or the target of a redirect, is known for a sitemap only once it is here.
_LIKE_A_SITEMAP = re.compile(r"sitemap|\.xml(?:\.gz)?(?:\?|$)", re.IGNORECASE)
_TIMEOUTS_A_SITEMAP = 4
_GZIP = b"\x1f\x8b"


class AnalysisMiddleware(SessionPart):
    """The outermost downloader middleware: it sees a response after decompression and redirects."""

    def process_request(self, request: Request) -> None:
        """A sitemap may be larger than any page, unless the user has set the limit."""
        settings = self.session.spider.settings
        if (fetch := Fetch.of(request)) is None or settings.getint("DOWNLOAD_MAXSIZE") != defaults.DOWNLOAD_MAXSIZE:
            return
        if fetch.entry.request is None and (fetch.entry.kind in LISTINGS or _LIKE_A_SITEMAP.search(request.url)):
            timeout = _TIMEOUTS_A_SITEMAP * settings.getfloat("DOWNLOAD_TIMEOUT")
            request.meta.update(download_maxsize=MAX_BYTES, download_timeout=timeout)

    async def process_response(self, request: Request, response: Response) -> Response:
        if (fetch := Fetch.of(request)) is None:
            return response
        if not self.session.analysers.is_behind(fetch.entry.host):  # else its pages would crowd out the other hosts'
            fetch.release()
        outcome = fetch.outcome
        if 200 <= response.status < 300:
            outcome.result, outcome.download = Result.FETCHED, download_of(fetch, response)
        else:
            outcome.result, outcome.reason = Result.FAILED, HTTP(response.status)
        if fetch.entry.kind == Kind.ROBOTS:
            raise IgnoreRequest("robots.txt is for the frontier")
        if outcome.download and fetch.entry.policy.is_page:
            await self._read(fetch, outcome.download)
        request.meta[JUDGED] = outcome.analysis and Judged(self.session.crawl, fetch.entry, outcome.analysis)
        return response

    async def _read(self, fetch: Fetch, download: Download) -> None:
        entry, outcome = fetch.entry, fetch.outcome
        is_plain, role = not outcome.is_spiders, self.session.role  # a spider's own callback may well want JSON or XML
        is_expected = entry.kind in LISTINGS or not entry.depth or "sitemap" in entry.url.lower()
        try:
            if (is_plain or (role is Role.ITEMS and not entry.depth)) and may_be_listing(download, is_expected):
                fetch.listing = await self._listing(download, is_expected)
            if fetch.listing and not is_plain:
                return
            if fetch.listing:
                outcome.listing = fetch.listing
                raise IgnoreRequest("a listing is for the frontier")
            if entry.kind in LISTINGS:
                raise Unreadable(NOT_A_LISTING)
            if is_plain and 0 < self.session.spider.settings.getint("DOWNLOAD_MAXSIZE") < len(download.body):
                raise Unreadable(TOO_LARGE)
            outcome.analysis = await self.session.analysers.analyse(download)
        except Redirect as redirect:
            if role is not Role.GUEST:  # Scrapy's own middleware has followed what it would
                outcome.result = Result.REDIRECTED
                outcome.redirect = Entry.of(redirect.url, spider=entry.spider, request=entry.request)
                raise IgnoreRequest("it only sends its reader on") from None
        except Unreadable as error:
            if is_plain or entry.kind in LISTINGS or (is_html(download) and role is not Role.GUEST):
                outcome.result, outcome.reason = Result.SKIPPED, error.reason
                raise IgnoreRequest(outcome.reason) from None

    async def _listing(self, download: Download, is_expected: bool) -> Listing | None:
        if is_light(download) and not download.body.startswith(_GZIP):
            return await asyncio.to_thread(read_listing, download, is_expected)
        return await self.session.analysers.with_deadline(read_listing, download, is_expected)


def download_of(fetch: Fetch, response: Response) -> Download:
    """The order is the server's. The values are the response's, from which a middleware may have taken secrets."""
    left = {name: list(values) for name, values in response.headers.items()}
    lines = [(name, left[name.title()].pop(0)) for name in fetch.header_names if left.get(name.title())]
    lines += [(name, value) for name, values in left.items() for value in values]
    return Download.from_lines(fetch.entry.url, response.status, lines, response.body)
