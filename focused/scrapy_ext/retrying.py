"""Scrapy's RETRY_ settings and meta keys, on a queue that waits between tries."""

from scrapy import Request
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from focused.records.outcome import MAX_ATTEMPTS
from focused.scrapy_ext.failures import as_scrapys
from focused.scrapy_ext.stock import RETRY_MIDDLEWARE, is_set

MAY_PASS = frozenset({408, 429, 500, 502, 503, 504, 511, 520, 521, 522, 523, 524})


class Retrying:
    def __init__(self, settings: BaseSettings, is_guest: bool) -> None:
        def holds(name: str) -> bool:
            return is_guest or is_set(settings, name)

        self._attempts = settings.getint("RETRY_TIMES") + 1 if holds("RETRY_TIMES") else MAX_ATTEMPTS
        self.is_prompt = holds("RETRY_TIMES")  # the run stays for every try, as Scrapy's does
        given = settings.getdict("DOWNLOADER_MIDDLEWARES")
        # A project that names the stock middleware has replaced it, or has it run.
        is_replaced = RETRY_MIDDLEWARE in given and "focused.middlewares.PolitenessMiddleware" not in given
        self._is_on = settings.getbool("RETRY_ENABLED") and not is_replaced
        self.codes = (
            frozenset(map(int, settings.getlist("RETRY_HTTP_CODES"))) if holds("RETRY_HTTP_CODES") else MAY_PASS
        )
        kinds = settings.getlist("RETRY_EXCEPTIONS") if is_set(settings, "RETRY_EXCEPTIONS") else [Exception]
        self._errors = tuple(map(load_object, kinds))

    def most_attempts(self, request: Request) -> int:
        if not self._is_on or request.meta.get("dont_retry"):
            return 1
        return int(request.meta.get("max_retry_times", self._attempts - 1)) + 1

    def covers(self, error: Exception) -> bool:
        return isinstance(error, self._errors) or isinstance(as_scrapys(error), self._errors)
