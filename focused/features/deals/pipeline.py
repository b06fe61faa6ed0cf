"""Prepares a shop's page for its verdict and for the scoring of its links."""

import json
from dataclasses import replace
from typing import Any

from focused.features.deals.extraction.fields import is_offer, offer_from
from focused.features.deals.link_filter import is_worth_following
from focused.features.deals.offer import OFFER_MARK
from focused.items import PageItem
from focused.records.document import Block
from focused.records.urls import fingerprint, host_of
from focused.scrapy_ext.fetch import current_fetch
from focused.scrapy_ext.session import SessionPart


class ShopPagePipeline(SessionPart):
    """A page comes after its items, so its offers are known here, whichever callback made them."""

    takes_pages = True

    def process_item(self, item: Any) -> Any:
        if not (isinstance(item, PageItem) and (fetch := current_fetch())):
            return item
        crawl, page = self.session.crawl, item.analysis.page
        made = (json.loads(own.fields) for own in fetch.outcome.items)
        offers = [offer_from(fields, page.url) for fields in made if is_offer(fields)]
        products = {fingerprint(offer.url) for offer in offers}
        may_leave = any(topic.definition.allowed_domains for topic in crawl.topics)
        links = [
            link
            for link in page.links
            if (may_leave or host_of(link.url) == host_of(page.url))
            and (link.key in products or is_worth_following(link, page.url))
        ]
        # The reader may leave just these words out of the content.
        names = dict.fromkeys(text for offer in offers for text in (offer.name, offer.category) if text)
        marks = [OFFER_MARK] if offers else []
        page = replace(
            page, added=[Block("paragraph", name) for name in names if name not in page.text], links=links, marks=marks
        )
        item.analysis = crawl.analyser.analyse_page(page)
        return item
