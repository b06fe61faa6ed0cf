"""Everything on a page that bears on its offers, gathered once."""

from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property

from focused.features.deals.extraction.cards import find_cards
from focused.features.deals.extraction.layout import PageLayout
from focused.features.deals.extraction.markup import declared_products, open_graph
from focused.features.deals.extraction.mentions import find_mentions
from focused.features.deals.extraction.money import region_of
from focused.features.deals.extraction.wording import BUY
from focused.features.deals.offer import Offer
from focused.pages.formats import decode
from focused.pages.markup import quick_tree
from focused.records.page import Download
from focused.records.urls import fingerprint, resolve


class Reading:
    def __init__(self, download: Download) -> None:
        self.url = download.url
        self._encoding, html = decode(download)
        self.tree = tree = quick_tree(html)
        self.layout = PageLayout(tree)
        self.region = region_of(self.url, (tree.root and tree.root.attrs.get("lang")) or "")
        self.mentions = find_mentions(self.layout)
        self.cards = find_cards(self.layout, self.mentions) if self.mentions else []
        self.meta = open_graph(self.layout, self.region)
        self.declared = declared_products(self.layout, self.region, self.url)

    def absolute(self, reference: str | None) -> str | None:
        return resolve(reference, self._base, self._encoding) if reference else None

    @cached_property
    def _base(self) -> str:
        node = self.tree.css_first("base[href]")
        return (node and resolve(node.attrs.get("href") or "", self.url)) or self.url

    @cached_property
    def name(self) -> str:
        return self.layout.words(self.layout.heading) if self.layout.heading else self.layout.title

    @cached_property
    def own_declared(self) -> list[Offer]:
        """The declarations of the page's own product: one page may have several, in different syntaxes."""
        if len({offer.name for offer in self.declared} - {""}) <= 1 and not self._is_card(self.declared):
            return self.declared
        likeness = [self._likeness(offer) for offer in self.declared]
        best = max(likeness, default=0)
        if best >= 0.7:
            return [offer for offer, like in zip(self.declared, likeness, strict=True) if like >= best - 0.02]
        # Products with no page of their own are on this one. Many of them make a listing.
        homeless = [offer for offer in self.declared if not offer.url and not self._is_card([offer])]
        return homeless[:1] if len(homeless) <= 2 else []

    def _is_card(self, offers: list[Offer]) -> bool:
        names = {card.name for card in self.cards} - {self.name}
        return any(offer.name in names for offer in offers)

    def _likeness(self, offer: Offer) -> float:
        is_here = (url := self.absolute(offer.url)) is not None and fingerprint(url) == fingerprint(self.url)
        return SequenceMatcher(None, offer.name.lower()[:80], self.name.lower()[:80]).ratio() + 0.7 * is_here

    @cached_property
    def own_markup(self) -> Offer:
        merged = Offer()
        for offer in sorted(self.own_declared, key=lambda offer: offer.price is None):
            merged = merged.filled_from(offer)
        return replace(merged.filled_from(self.meta), url=self.url)

    @cached_property
    def buy_places(self) -> list[int]:
        """Where the buttons are that buy something other than a card's product."""
        layout = self.layout
        short = (
            each for each in layout.elements if each.tag in ("button", "a", "input") and each.end - each.start < 60
        )
        buttons = [each for each in short if BUY.search(layout.words(each) or each.node.attrs.get("value") or "")]
        boxes = {card.element.parent for card in self.cards} | {card.element for card in self.cards}
        boxes -= set(layout.heading.lineage()) if layout.heading else set()
        return [button.start for button in buttons if boxes.isdisjoint(button.lineage())]
