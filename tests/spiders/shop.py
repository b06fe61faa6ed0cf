"""A per-site spider, as a user would write it."""

from decimal import Decimal

from scrapy import Field, Item, Request

from focused.spiders import FocusedSpider, css


class Product(Item):
    name = Field()
    price = Field()


class ShopSpider(FocusedSpider):
    name = "shop"
    keywords = ["bird", "nest"]
    strategy = "best-first"
    delay = 0

    def parse(self, response):
        for link in response.css("a"):
            product = Product(name=link.css("::text").get(), price=Decimal("1.50"))
            yield response.follow(link, self.product, errback=self.missing, cb_kwargs={"product": product})

    def product(self, response, product):
        yield Request(response.urljoin("/stock"), self.stock, "POST", body=product["name"], meta={"product": product})
        if product["name"] == "broken":
            raise ValueError("a mistake in the spider")

    async def stock(self, response):
        product = response.meta["product"]
        yield {"name": product["name"], "double": product["price"] * 2, "stock": response.json()}

    def missing(self, failure):
        yield {"missing": failure.request.cb_kwargs["product"]["name"]}


class OwnStartSpider(ShopSpider):
    name = "own-start"

    async def start(self):
        yield Request(self.first, self.raises)

    def raises(self, response):
        raise ValueError("not even a generator")


class LambdaSpider(ShopSpider):
    name = "lambda"

    def parse(self, response):
        yield response.follow("/a", lambda response: {"url": response.url})


class RuledSpider(FocusedSpider):
    name, delay = "ruled", 0
    fields = {"author": css("b"), "site": "notes"}


class ApiSpider(FocusedSpider):
    name, delay = "api", 0

    def parse(self, response):
        yield {"got": response.json()}
        yield response.follow("/slow", errback=self.failed, meta={"download_timeout": 0.2})

    def failed(self, failure):
        yield {"error": type(failure.value).__name__}
