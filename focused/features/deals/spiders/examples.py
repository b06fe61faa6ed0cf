"""Spiders for two of the demo's shops. Their ports change, so give the address as `seeds`."""

from collections.abc import Iterator
from typing import Any

from scrapy.http import Response

from focused.features.deals.spiders.site import SiteSpider
from focused.spiders import css, regex, xpath


class AtticSpider(SiteSpider):
    """The general extractor reads the name and the price. Rules add what it misses."""

    name = "demo-attic"
    keywords = ["headphones"]
    fields = {
        "brand": xpath("//th[.='Maker']/following-sibling::td"),
        "gtin": regex(r'"barcode": "(\d+)"'),
        "availability": css("p.left"),
    }


class AlleySpider(SiteSpider):
    """Ordinary callbacks, for a shop whose prices are bare numbers."""

    name = "demo-alley"
    keywords = ["耳机"]

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        yield from self.follow_page(response)
        yield from response.follow_all(response.css("li.box a::attr(href)").getall(), self.product)

    def product(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {"name": response.css("h1::text").get(), "price": response.css("#xj::text").get(), "currency": "CNY"}
