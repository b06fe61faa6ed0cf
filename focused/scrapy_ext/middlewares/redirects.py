"""Notes a redirect for the archive, and follows those to FTP, which Scrapy's middleware leaves alone."""

from scrapy import Request
from scrapy.downloadermiddlewares import redirect
from scrapy.http import Response

from focused.records.urls import resolve
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.middlewares.analysis import download_of


class RedirectMiddleware(redirect.RedirectMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        result = self._follow(request, response)
        if isinstance(result, Request) and (fetch := Fetch.of(request)):
            fetch.outcome.as_sent = download_of(fetch, response)
        return result

    def _follow(self, request: Request, response: Response) -> Request | Response:
        if response.status in (301, 302, 303, 307, 308) and not request.meta.get("dont_redirect"):
            target = resolve((response.headers.get("Location") or b"").decode("utf-8", "replace"), request.url)
            if target and target.startswith("ftp:") and request.method == "GET":
                return request.replace(url=target)  # the queue counts redirects, and drops credentials
        return super().process_response(request, response)
