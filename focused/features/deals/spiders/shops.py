"""`scrapy crawl deals`: collects the offers for a kind of product from some shops."""

from collections.abc import Iterable, Iterator
from typing import Any

from scrapy.http import Response
from scrapy.settings import BaseSettings

from focused.features.deals.extraction import find_offers
from focused.features.deals.offer import OFFER_MARK, Offer
from focused.pages.formats import is_html
from focused.records.errors import FocusedError
from focused.records.page import Download
from focused.scrapy_ext.fetch import Fetch
from focused.spiders.base import FocusedSpider
from focused.store import Store
from focused.topics.plan import Plan


class ShopSpider(FocusedSpider):
    """What `deals` and the per-site spiders share. A page is relevant if it has an offer and is on the topic."""

    required_marks = [OFFER_MARK]

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        ours = {"focused.features.deals.pipeline.ShopPagePipeline": 5}
        settings.set("ITEM_PIPELINES_BASE", settings.getdict("ITEM_PIPELINES_BASE") | ours, "spider")

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        yield from self.follow_page(response)
        yield from self.offers(response)

    def offers(self, response: Response) -> Iterable[Offer]:
        """A product page's own offer, or all of a listing's."""
        fetch = Fetch.of(response.request) if response.request else None
        download = fetch.outcome.download if fetch else Download(response.url, 200, {}, response.body)
        if download is None or not is_html(download):
            return []
        offers = find_offers(download)
        own = [offer for offer in offers if offer.url == download.url]
        # Suggestions beside a product change at every visit, and would pass for changes of its price.
        return own if len(own) == 1 else offers


class DealsSpider(ShopSpider):
    name = "deals"

    @classmethod
    def _is_crawl_argument(cls, name: str) -> bool:
        return not name.startswith("_")  # Scrapyd adds _job

    def check_plan(self, plan: Plan) -> None:
        super().check_plan(plan)
        if plan.topics and not any(topic.seeds for topic in plan.topics) and not Store.exists(plan.store):
            raise FocusedError("name the shops: give their addresses as seeds")
