"""Cookies, without a download of the public suffix list."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies

from focused.records.urls import suffix_list
from focused.scrapy_ext.vault import vault_of


class CookiesMiddleware(cookies.CookiesMiddleware):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # At its first cookie the stock middleware would fetch the list from a third party, blocking the reactor.
        vars(cookies)["_split_domain"] = suffix_list()
        return super().from_crawler(crawler)

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        first = vault_of(self.crawler.spider).first_cookies if self.crawler.spider else []
        while first:
            super().process_request(first.pop(0))
        super().process_request(request)
