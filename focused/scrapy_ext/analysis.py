"""Reads each response once, before any callback sees it."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused.pages.parse import Unreadable
from focused.records.entry import Kind
from focused.records.outcome import Result
from focused.records.page import Download
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.session import SessionPart


class AnalysisMiddleware(SessionPart):
    """The outermost downloader middleware: it sees a response after decompression and redirects."""

    async def process_response(self, request: Request, response: Response) -> Response:
        if (fetch := Fetch.of(request)) is None:
            return response
        fetch.release()
        outcome = fetch.outcome
        if 200 <= response.status < 300:
            outcome.result, outcome.download = Result.FETCHED, _download(fetch, response)
        else:
            outcome.result, outcome.reason = Result.FAILED, f"HTTP {response.status}"
        if fetch.entry.kind == Kind.ROBOTS:
            raise IgnoreRequest("robots.txt is for the frontier")
        if outcome.download:
            try:
                outcome.analysis = self.session.crawl.analyser.analyse(outcome.download)
            except Unreadable as error:
                if fetch.entry.request is None:  # a spider's own callback may well want JSON
                    outcome.result, outcome.reason = Result.SKIPPED, str(error)
        return response


def _download(fetch: Fetch, response: Response) -> Download:
    headers = {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1").replace("\0", "")
        for name, values in response.headers.items()
    }
    return Download(fetch.entry.url, response.status, headers, response.body)
