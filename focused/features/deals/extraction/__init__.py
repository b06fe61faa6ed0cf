"""The offers on a page, from its markup and from what a shopper sees. No rule here is for one site."""

from dataclasses import replace

from focused.features.deals.extraction import wording
from focused.features.deals.extraction.cards import Card
from focused.features.deals.extraction.details import source_of, visible_details
from focused.features.deals.extraction.mentions import Mention
from focused.features.deals.extraction.money import currency_of
from focused.features.deals.extraction.picker import Candidate, candidates, pick
from focused.features.deals.extraction.promotions import with_promotions
from focused.features.deals.extraction.reading import Reading
from focused.features.deals.offer import Offer
from focused.pages.formats import is_html
from focused.records.page import Download
from focused.records.urls import fingerprint

__all__ = ["find_offers"]

_NEAR = 150  # characters between a price and what is said of it


def find_offers(download: Download) -> list[Offer]:
    """The page's own product first, if it has one: its `url` is the page's. Then those that it lists."""
    if not is_html(download):
        return []
    page = Reading(download)
    return offers_of(page, pick(candidates(page)))


def offers_of(page: Reading, choice: Candidate) -> list[Offer]:
    own = _own_offer(page, choice)
    declared = [offer for offer in page.declared if offer.price and offer.name and offer not in page.own_declared]
    by_name = {card.name: card.href for card in page.cards}
    declared = [replace(offer, url=offer.url or by_name.get(offer.name, "")) for offer in declared]
    cards = [_card_offer(page, card) for card in page.cards if own or not card.is_in_margin]
    listed: dict[int | str, Offer] = {}
    for offer in [*declared, *filter(None, cards)]:
        url = page.absolute(offer.url)
        key = fingerprint(url) if url and url != page.url else offer.name
        if own is None or key not in (fingerprint(page.url), own.name):
            offer = replace(offer, url=url or page.url)
            listed[key] = listed[key].filled_from(offer) if key in listed else offer
    return [_tidy(page, offer) for offer in [*([own] if own else []), *listed.values()]]


def _own_offer(page: Reading, choice: Candidate) -> Offer | None:
    marked, layout = page.own_markup, page.layout
    if choice.amount is None and not (page.own_declared and marked.availability):
        return None
    start = layout.heading.start if layout.heading else 0
    offer = replace(marked, price=choice.amount, name=marked.name or page.name)
    if mention := choice.mention:
        in_cards = {each for card in page.cards for each in card.mentions}
        near = [m for m in page.mentions if abs(m.start - mention.start) < _NEAR and m not in in_cards]
        limit = min((card.element.start for card in page.cards if card.element.start > mention.start), default=10**9)
        text = layout.text[max(min(start, mention.start), mention.start - _NEAR) : min(mention.end + _NEAR, limit)]
        seen = _priced(page, mention, near, text)
        # A sign says less than a declared code, unless the markup speaks of another price.
        offer = seen.filled_from(offer)
        if marked.currency and (marked.price in (None, mention.amount) or seen.currency in (None, "USD", "CNY")):
            offer.currency = marked.currency
        offer.availability = marked.availability or seen.availability or ("in_stock" if page.buy_places else None)
    return offer.filled_from(visible_details(layout, start))


def _card_offer(page: Reading, card: Card) -> Offer | None:
    prices = [each for each in card.mentions if not (each.is_aside or each.is_struck) and each.prose < 30]
    if not prices:
        return None
    current = [mention for mention in prices if not mention.is_old] or prices
    mention = min(current[:2], key=lambda each: each.amount if each.amount * 5 > current[0].amount else 10**15)
    offer = _priced(page, mention, card.mentions, page.layout.text[card.element.start : card.element.end])
    return replace(offer, name=card.name, url=card.href, image=source_of(card.element.node.css_first("img")))


def _priced(page: Reading, mention: Mention, near: list[Mention], text: str) -> Offer:
    """What the mentions and the words around a price add to it."""
    live = [each for each in near if not (each.is_old or each.is_aside or each.element.is_hidden)]
    coupon = next((m for m in live if wording.COUPON_LABEL.search(m.label) and m.amount <= mention.amount), None)
    lower = [m for m in live if mention.is_old and m.amount < mention.amount]
    paid = coupon or (lower[0] if lower and mention.amount != page.own_markup.price else mention)
    old = [each for each in near if each.is_old and each.amount > paid.amount] or [mention]
    offer = Offer(
        price=paid.amount,
        list_price=was if (was := min(old, key=lambda m: abs(m.start - paid.start)).amount) > paid.amount else None,
        currency=currency_of(paid.sign or next((each.sign for each in near if each.sign), ""), page.region),
        availability=wording.availability_of(text),
    )
    return with_promotions(offer, text, is_list_price=paid.is_old, is_after_coupon=coupon is not None)


def _tidy(page: Reading, offer: Offer) -> Offer:
    is_claim = offer.price and offer.list_price and offer.list_price > offer.price
    return replace(offer, list_price=offer.list_price if is_claim else None, image=page.absolute(offer.image))
