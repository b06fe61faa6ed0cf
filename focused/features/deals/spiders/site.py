"""The base of a spider for one shop: rules for what the general extractor misses."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches

from parsel import Selector
from scrapy.http import Response, TextResponse

from focused.features.deals.extraction.fields import FIELDS, offer_from
from focused.features.deals.extraction.promotions import with_promotions
from focused.features.deals.offer import Offer
from focused.features.deals.spiders.shops import ShopSpider
from focused.records.errors import FocusedError
from focused.spiders.rules import Rule, css, first_text
from focused.topics.plan import Plan


class SiteSpider(ShopSpider):
    """Its `fields` are those of a product page's own offer."""

    cards: str | None = None  # a CSS selector for each product in a listing
    card_fields: Mapping[str, Rule | str] = {}

    def check_plan(self, plan: Plan) -> None:
        super().check_plan(plan)
        for name in [*self.fields, *self.card_fields]:
            if name not in FIELDS:
                hint = ", ".join(get_close_matches(name, FIELDS, 1) or FIELDS)
                raise FocusedError(f"an offer has no field {name!r}; it has {hint}")
        for name, rule in [*self.fields.items(), *self.card_fields.items()]:
            if name in ("name", "price", "url") and not callable(rule):
                raise FocusedError(f"the {name} cannot be a constant: write css({rule!r}), xpath(...) or regex(...)")
        if self.cards:
            css(self.cards)
        if bool(self.cards) != ("price" in self.card_fields):
            raise FocusedError("cards and card_fields go together, and card_fields needs a price")

    def offers(self, response: Response) -> Iterable[Offer]:
        general = list(super().offers(response))
        if not isinstance(response, TextResponse) or response.selector.type != "html":
            return general
        page, url = response.selector, response.url
        own = general[0] if len(general) == 1 and general[0].url == url else None
        ruled = _apply(self.fields, page, url)
        if own or ruled.price:
            return [_merged(ruled, own or Offer(name=first_text(page.css("h1") or page.css("title")) or ""))]
        usual = {"name": css("a:not(:has(img))"), "url": css("a::attr(href)")}
        cards = page.css(self.cards) if self.cards else []
        listed = [_apply(usual | dict(self.card_fields), card, url) for card in cards]
        return [_merged(offer, Offer()) for offer in listed if offer.name and offer.price] or general


def _apply(rules: Mapping[str, Rule | str], part: Selector, url: str) -> Offer:
    return offer_from({name: rule(part) if callable(rule) else rule for name, rule in rules.items()}, url)


def _merged(ruled: Offer, general: Offer) -> Offer:
    offer = ruled.filled_from(general)
    if offer.price and offer.list_price and offer.list_price <= offer.price:
        offer = replace(offer, list_price=None)
    if (ruled.price not in (None, general.price) or ruled.promotion) and not ruled.final_price:
        promoted = with_promotions(replace(offer, final_price=None), offer.promotion or "")
        offer = replace(offer, final_price=promoted.final_price)
    return offer
