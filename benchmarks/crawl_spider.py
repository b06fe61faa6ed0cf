"""A stock spider that follows every link and knows nothing of focused. `focus.py --addon` runs it."""

from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class EveryLink(CrawlSpider):
    name = "every_link"
    rules = (Rule(LinkExtractor(), follow=True),)

    def __init__(self, urls: str) -> None:
        super().__init__(start_urls=urls.split(","))
