"""Scrapy's settings. What a crawl does is set by its arguments: see `focused crawl --help`."""

import os

from focused import __version__
from focused.records.feature import features

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads: its idle threads spin

BOT_NAME = "focused"
SPIDER_MODULES = ["focused.spiders"]
NEWSPIDER_MODULE = "focused.spiders"
COMMANDS_MODULE = "focused.scrapy_ext.commands"

# robots.txt is read for the crawler's name in it. Add a way to reach you: "focused/0.1 (+https://example.org/crawler)".
USER_AGENT = f"focused/{__version__} (topical web crawler)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}

# The scheduler owns time. A request that waited in the downloader could not be scored again.
SCHEDULER = "focused.scheduler.FocusedScheduler"
CONCURRENT_REQUESTS = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 1000
DOWNLOAD_DELAY = 0
AUTOTHROTTLE_ENABLED = False
CONCURRENT_ITEMS = 1
SCRAPER_SLOT_MAX_ACTIVE_SIZE = 2**31

DOWNLOADER_MIDDLEWARES = {
    "focused.scrapy_ext.middlewares.analysis.AnalysisMiddleware": 40,
    "focused.middlewares.PermissionMiddleware": 60,
    "focused.middlewares.RevisitMiddleware": 560,
    "focused.scrapy_ext.middlewares.redirects.RedirectMiddleware": 600,
    "focused.scrapy_ext.middlewares.cookies.CookiesMiddleware": 700,
    "focused.scrapy_ext.middlewares.proxies.ProxyMiddleware": 750,
    "focused.scrapy_ext.middlewares.asides.AsideMiddleware": 985,
    "focused.middlewares.PolitenessMiddleware": 990,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": None,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
}
SPIDER_MIDDLEWARES = {
    "focused.scrapy_ext.middlewares.outcomes.OutcomeMiddleware": 10,
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
    "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
}
# Pipelines of your own go between these two.
ITEM_PIPELINES = {"focused.pipelines.ClassifyPipeline": 10, "focused.pipelines.StorePipeline": 990}
FOCUSED_RELEVANT_ONLY = False  # keep only the items of relevant pages
FOCUSED_PROGRESS_INTERVAL = 30  # seconds between two lines, where they cannot overwrite each other
FOCUSED_NOTIFY = None  # Apprise URLs, for a refresh or a watch. By default the environment variable of this name
EXTENSIONS = {
    "focused.scrapy_ext.progress.Progress": 0,
    "focused.scrapy_ext.notifier.Notifier": 0,
    "focused.scrapy_ext.feeds.Feeds": 0,
    "scrapy.extensions.feedexport.FeedExporter": None,
    "scrapy.extensions.logstats.LogStats": None,
}

FOCUSED_DNS_RESOLVER = "aiohttp.ThreadedResolver"
DOWNLOAD_HANDLERS = {
    "http": "focused.scrapy_ext.handlers.http.HttpHandler",
    "https": "focused.scrapy_ext.handlers.http.HttpHandler",
    "data": None,
    "file": None,
    "ftp": "focused.scrapy_ext.handlers.ftp.handler.FtpHandler",
    "s3": None,
}
DOWNLOAD_MAXSIZE = 20 * 2**20  # after decompression too
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_VERIFY_CERTIFICATES = True
FOCUSED_CERTIFICATES = None  # a file, in PEM or DER, to trust besides the system's

# Each of these runs Python for whoever connects.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

FEED_EXPORTERS = {"csv": "focused.scrapy_ext.exporters.SpreadsheetExporter"}
FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "WARNING"


for _feature in features():
    for _name, _more in _feature.settings.items():
        globals()[_name] = (
            globals().get(_name, {}) | _more if isinstance(_more, dict) else [*globals().get(_name, []), *_more]
        )
