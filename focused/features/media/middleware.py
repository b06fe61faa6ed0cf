"""A file's way through Scrapy."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused.features.media import FILE
from focused.features.media.fields import MediaFields
from focused.features.media.finding import file_ending
from focused.features.media.reasons import NOT_ASKED_FOR, NOT_MEDIA
from focused.middlewares import end_fetch
from focused.records.outcome import Result
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.session import SessionPart

_BYTES_A_TIMEOUT = 5 * 2**20


class FileLimits(SessionPart):
    def process_request(self, request: Request) -> None:
        if (fetch := Fetch.of(request)) and fetch.entry.policy is FILE:
            topics = (MediaFields.of(topic.definition) for topic in self.session.crawl.active)
            if not (size := max((each.max_media_size for each in topics if fetch.entry.kind in each.media), default=0)):
                end_fetch(fetch, Result.SKIPPED, NOT_ASKED_FOR)
            timeout = self.session.spider.settings.getfloat("DOWNLOAD_TIMEOUT") * max(size / _BYTES_A_TIMEOUT, 1)
            request.meta.update(download_maxsize=int(size), download_timeout=timeout)


class FileCheck(SessionPart):
    def process_response(self, request: Request, response: Response) -> Response:
        if (fetch := Fetch.of(request)) is None or fetch.entry.policy is not FILE:
            return response
        if fetch.outcome.download and not file_ending(fetch.outcome.download):
            end_fetch(fetch, Result.SKIPPED, NOT_MEDIA)
        raise IgnoreRequest("a file is for the store")
