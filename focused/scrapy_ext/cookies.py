"""Cookies, without a download of the public suffix list."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies

from focused.records.urls import suffix_list


class CookiesMiddleware(cookies.CookiesMiddleware):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # At its first cookie the stock middleware would fetch the list from a third party, blocking the reactor.
        vars(cookies)["_split_domain"] = suffix_list()
        return super().from_crawler(crawler)
