import os

from scrapy import FormRequest, Request, Spider
from scrapy.exceptions import DownloadTimeoutError
from scrapy.linkextractors import LinkExtractor
from scrapy.loader import ItemLoader
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider

SITE = os.environ["SITE"]


class Shout:
    def process_item(self, item):
        return item | {"loud": str(item["name"]).upper()}


class Tutorial(Spider):
    name, start_urls, session = "tutorial", [f"{SITE}/"], "its own"

    def parse(self, response):
        yield {"name": response.css("title::text").get(), "depth": response.meta["depth"], "session": self.session}
        yield from response.follow_all(css="li a")


class Rules(CrawlSpider):
    name, start_urls, allowed_domains = "rules", [f"{SITE}/"], ["127.0.0.1"]
    rules = [Rule(LinkExtractor(deny="train"), "page", follow=True)]

    def page(self, response):
        return {"name": response.css("title::text").get(), "anchor": response.meta["link_text"]}


class Mapped(SitemapSpider):
    name, sitemap_urls = "mapped", [f"{SITE}/sitemap.xml"]

    def parse(self, response):
        yield {"name": response.url}


class Api(Spider):
    name, start_urls = "api", [f"{SITE}/api", f"{SITE}/moved/1", f"{SITE}/moved/2", "data:,7"]

    def parse(self, response):
        yield {"name": response.json(), "from": response.meta.get("redirect_urls")}
        if response.url == f"{SITE}/api":
            meta = {"_x": (1, 2), "depth_hint": 3, 7: {8: b"x"}, "dont_redirect": True, "handle_httpstatus_list": [302]}
            yield Request(f"{SITE}/moved/3", self.raw, meta=meta)
            for jar in (1, 2):
                yield Request(f"{SITE}/api", self.raw, dont_filter=True, meta={"cookiejar": jar})
            loader = ItemLoader({})
            loader.add_value("name", "loaded")
            yield Request(f"{SITE}/nest", lambda answer: answer.meta["loader"].load_item(), meta={"loader": loader})
            yield Request(f"{SITE}/slow", errback=self.failed, meta={"download_timeout": 0.2, "dont_retry": True})
            yield Request(f"{SITE}/broken", errback=self.failed, meta={"max_retry_times": 1})

    def raw(self, response):
        yield {
            "name": response.status,
            "meta": repr([response.meta.get(key) for key in ("_x", "depth_hint", 7, "cookiejar")]),
        }

    def failed(self, failure):
        yield {"name": type(failure.value).__name__, "timed_out": bool(failure.check(DownloadTimeoutError))}


class Member(Spider):
    name, start_urls = "member", [f"{SITE}/login"]

    def parse(self, response):
        yield FormRequest(f"{SITE}/login", formdata={"user": "ann", "password": "s3cret-word"}, callback=self.inside)

    def inside(self, response):
        yield {"name": response.css("title::text").get()}
        yield from response.follow_all(css="li a", callback=self.inside)


class Pictures(Spider):
    name, start_urls = "pictures", [f"{SITE}/nest"]
    custom_settings = {"ITEM_PIPELINES": {"scrapy.pipelines.images.ImagesPipeline": 1}, "IMAGES_STORE": "images"}

    def parse(self, response):
        yield {"image_urls": [f"{SITE}/{name}.png" for name in ("a", "b", "private")]}


class Scripted(Spider):
    name = "scripted"
    custom_settings = {
        "DOWNLOAD_HANDLERS": {"http": "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": os.environ.get("CHROMIUM")},
    }

    async def start(self):
        from scrapy_playwright.page import PageMethod

        wait = PageMethod("wait_for_selector", "b")
        yield Request(f"{SITE}/script", meta={"playwright": True, "playwright_page_methods": [wait]})

    def parse(self, response):
        yield {"name": response.css("b::text").get()}


class Aware(Tutorial):
    name = "aware"

    def parse(self, response):
        if page := response.meta["focused"]:
            yield {"name": page.document.title, "relevant": page.relevant}
        yield from response.follow_all(css="li a")
