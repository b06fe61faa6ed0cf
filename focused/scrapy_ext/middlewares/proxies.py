"""Proxies from the environment, read as curl reads them. A request that should take one never goes direct."""

from typing import Self
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import IgnoreRequest

from focused.records.errors import FocusedError
from focused.scrapy_ext.session import session_of


class ProxyMiddleware(HttpProxyMiddleware):
    """Scrapy's knows no `all_proxy`, and speaks HTTP to a SOCKS proxy."""

    _crawler: Crawler

    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        self.auth_encoding, self.proxies = auth_encoding, {}
        self._unusable: dict[str, str] = {}  # scheme: variable
        given = getproxies()
        for scheme in ("http", "https", "ftp"):
            name = scheme if scheme in given else "all"
            if name in given:
                url = given[name] if "://" in given[name] else f"http://{given[name]}"
                if scheme != "ftp" and not _is_http(url):
                    self._unusable[scheme] = f"{name}_proxy"
                else:
                    self.proxies[scheme] = self._get_proxy(url, "http")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = super().from_crawler(crawler)
        middleware._crawler = crawler
        return middleware

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if "proxy" in request.meta:
            if "://" in (proxy := request.meta["proxy"] or "") and not _is_http(proxy) and request.url[:4] == "http":
                self._refuse('meta["proxy"]')
        elif self.proxies or self._unusable:
            url = urlsplit(request.url)
            if url.hostname and (proxy_bypass(url.hostname) or proxy_bypass(url.netloc)):
                request.headers.pop("Proxy-Authorization", None)
                return
            if url.scheme in self._unusable:
                self._refuse(self._unusable[url.scheme])
        super().process_request(request)

    def _refuse(self, name: str) -> None:
        """The crawl ends with its links still queued. The proxy's URL is left out, since it may hold a password."""
        message = (
            f"{name} does not name an HTTP proxy, and SOCKS cannot be used: "
            "set http_proxy and https_proxy to the proxy's HTTP port, as in http://127.0.0.1:7890"
        )
        if session := session_of(self._crawler):
            session.error = session.error or FocusedError(message)
        raise IgnoreRequest(message)


def _is_http(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))
