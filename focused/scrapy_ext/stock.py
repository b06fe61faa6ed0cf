"""Scrapy's own settings: each is obeyed, or refused by name before the crawl starts."""

from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from focused import settings as ours
from focused.crawling.hooks import CrawlHook
from focused.records.entry import LISTINGS, Entry, Kind
from focused.records.errors import FocusedError
from focused.records.reason import Reason
from focused.records.reasons import TOO_DEEP, URL_TOO_LONG

_QUEUE = "focused keeps the queue, and orders it"
_REFUSED = dict.fromkeys(
    [
        "SCHEDULER", "SCHEDULER_DISK_QUEUE", "SCHEDULER_MEMORY_QUEUE", "SCHEDULER_PRIORITY_QUEUE",
        "SCHEDULER_START_DISK_QUEUE", "SCHEDULER_START_MEMORY_QUEUE", "DUPEFILTER_CLASS", "REQUEST_FINGERPRINTER_CLASS",
        "REDIRECT_PRIORITY_ADJUST", "RETRY_PRIORITY_ADJUST",
    ],
    _QUEUE,
) | {
    "ROBOTSTXT_PARSER": "focused reads robots.txt itself",
    "TWISTED_REACTOR": "focused needs the asyncio reactor",
}  # fmt: skip
_REFUSED_WITHOUT_THE_ADDON = dict.fromkeys(
    [
        "DNS_RESOLVER", "TWISTED_DNS_RESOLVER", "DNS_TIMEOUT", "DNSCACHE_ENABLED", "DNSCACHE_SIZE",
        "DOWNLOAD_FAIL_ON_DATALOSS", "DOWNLOAD_WARNSIZE", "DOWNLOADER_CLIENTCONTEXTFACTORY",
        "DOWNLOADER_CLIENT_TLS_METHOD", "DOWNLOADER_CLIENT_TLS_VERBOSE_LOGGING", "FTP_PASSIVE_MODE", "FTP_USER",
        "FTP_PASSWORD", "METAREFRESH_ENABLED", "METAREFRESH_IGNORE_TAGS", "METAREFRESH_MAXDELAY",
    ],
    "this spider downloads by focused's own means; a plain Spider with the add-on uses Scrapy's",
)  # fmt: skip
_STOCK = "scrapy.downloadermiddlewares."
RETRY_MIDDLEWARE = f"{_STOCK}retry.RetryMiddleware"
_STAND_INS = {
    f"{_STOCK}cookies.CookiesMiddleware": "focused.scrapy_ext.middlewares.cookies.CookiesMiddleware",
    f"{_STOCK}httpproxy.HttpProxyMiddleware": "focused.scrapy_ext.middlewares.proxies.ProxyMiddleware",
    f"{_STOCK}redirect.RedirectMiddleware": "focused.scrapy_ext.middlewares.redirects.RedirectMiddleware",
    "scrapy.extensions.feedexport.FeedExporter": "focused.scrapy_ext.feeds.Feeds",
}
# What the add-on brings. All else stays as the project has it, or as Scrapy does.
_FOR_GUESTS = ("SCHEDULER", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES", "EXTENSIONS")
_KEPT_FOR_GUESTS = (
    f"{_STOCK}offsite.OffsiteMiddleware",
    f"{_STOCK}redirect.MetaRefreshMiddleware",
    "focused.scrapy_ext.middlewares.proxies.ProxyMiddleware",
    f"{_STOCK}httpproxy.HttpProxyMiddleware",
    "scrapy.extensions.logstats.LogStats",
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware",
    "scrapy.spidermiddlewares.start.StartSpiderMiddleware",
)


def install(settings: BaseSettings, is_guest: bool) -> None:
    """Bring our components into any project. What the project has set itself stays."""
    for name in _FOR_GUESTS if is_guest else filter(str.isupper, dir(ours)):
        value = getattr(ours, name)
        if f"{name}_BASE" in settings:  # as a base, so that a spider's own components add to ours
            value = {path: order for path, order in value.items() if not (is_guest and path in _KEPT_FOR_GUESTS)}
            settings.set(f"{name}_BASE", settings.getdict(f"{name}_BASE") | value, "addon")
        elif name == "SCHEDULER" and settings[name] == default_settings.SCHEDULER:
            settings.set(name, value, "spider")
        else:
            settings.set(name, value, "addon")


def settle(settings: BaseSettings, is_guest: bool) -> None:
    """When all settings are in. A project that moves or replaces a stock component does so with its stand-in."""
    for name, why in (_REFUSED | ({} if is_guest else _REFUSED_WITHOUT_THE_ADDON)).items():
        if is_set(settings, name) and settings[name] not in (
            getattr(default_settings, name),
            getattr(ours, name, None),
        ):
            raise FocusedError(f"the setting {name} cannot be used, since {why}: leave it out")
    for name in ("DOWNLOADER_MIDDLEWARES", "EXTENSIONS"):
        given, base = settings.getdict(name), settings[f"{name}_BASE"]
        for stock, stand_in in _STAND_INS.items():
            if stock in given and stand_in not in given and stand_in in base:
                base.set(stand_in, None, "cmdline")


def is_set(settings: BaseSettings, name: str) -> bool:
    """By the user. focused's own project has focused's values."""
    is_ours = hasattr(ours, name) and settings["BOT_NAME"] == ours.BOT_NAME
    above = SETTINGS_PRIORITIES["project" if is_ours else "addon"]
    return (settings.getpriority(name) or 0) > above


def options_from(settings: BaseSettings, spider: object) -> dict[str, Any]:
    """The run's options that Scrapy's settings stand for."""
    found: dict[str, Any] = {}
    if hasattr(spider, "download_delay") or is_set(settings, "DOWNLOAD_DELAY"):
        found["delay"] = getattr(spider, "download_delay", None) or settings.getfloat("DOWNLOAD_DELAY")
    for option, name, most in (
        ("concurrency", "CONCURRENT_REQUESTS", 1000),
        ("host_concurrency", "CONCURRENT_REQUESTS_PER_DOMAIN", 64),
    ):
        if is_set(settings, name) and settings.getint(name):
            found[option] = min(settings.getint(name), most)
    return found


class StockLimits(CrawlHook):
    """Scrapy's middlewares see only the requests that a spider makes, and not the links that we follow."""

    def __init__(self, settings: BaseSettings) -> None:
        self._depth, self._length = settings.getint("DEPTH_LIMIT"), settings.getint("URLLENGTH_LIMIT")

    def refusal(self, entry: Entry) -> Reason | None:
        if entry.spider or entry.kind in (Kind.REVISIT, *LISTINGS):
            return None
        return (
            TOO_DEEP if 0 < self._depth < entry.depth else URL_TOO_LONG if 0 < self._length < len(entry.url) else None
        )
