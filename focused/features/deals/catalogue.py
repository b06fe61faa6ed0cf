"""The deals in a store, and searching them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from focused.crawling.setup.definitions import stored_analyser, stored_topics
from focused.crawling.topic_state import stored_judge
from focused.features.deals.extraction.money import Money, currency_of, may_be_in, read_money
from focused.features.deals.history import DAY
from focused.features.deals.judging import Deal, judge
from focused.features.deals.screen import DEFAULT_TOLERANCE
from focused.features.deals.tracking import Tracked, tracked_offers
from focused.language.folding import HAN, fold
from focused.language.segmenter import Segmenter
from focused.records.errors import FieldError
from focused.records.reason import Message
from focused.store import Database

MAX_QUERY = 200
RECENT_DAYS = 7
# Shops put words into a compound, as in 无线降噪耳机, so a long one is looked for two characters at a time.
_PARTS = re.compile(rf"\d+|[{HAN}]{{2}}(?=[{HAN}]{{2}})|\D+")
_LEAST_DROP = 0.02  # below the usual price: 299 after 300 is no news


def load_deals(
    db: Database, now: float, topic: str | None = None, everything: bool = False, tolerance: float = DEFAULT_TOLERANCE
) -> list[Deal]:
    """Best first. A product is on the topic if any of its offers is. The others still tell the shops' levels."""
    names, offers = db.topics.names(topic), tracked_offers(db)
    deals = judge(offers, now, tolerance)
    if everything or not offers:
        return deals
    wanted = _on_topic(db, names, offers)
    products = {deal.product for deal in deals if deal.tracked in wanted}
    return [deal for deal in deals if deal.product in products]


def _on_topic(db: Database, names: list[str], offers: list[Tracked]) -> set[Tracked]:
    """An offer has its own page's verdict. One that was seen only in a listing is judged by its name."""
    wanted: set[Tracked] = set()
    for topic in (topic for topic in stored_topics(db) if topic.name in names):
        if not topic.has_subject:
            return set(offers)
        verdicts = db.verdicts.get(topic.name, [each.own_page for each in offers if each.own_page is not None])
        wanted.update(each for each in offers if each.own_page in verdicts and verdicts[each.own_page].relevant)
        listed, analyser = [each for each in offers if each.own_page not in verdicts], stored_analyser(db)
        if listed and (topic_judge := stored_judge(db, topic, analyser)):
            terms = [analyser.terms(each.offer.name, each.offer.category or "") for each in listed]
            scores = topic_judge.classifier.score(terms)
            wanted.update(each for each, score in zip(listed, scores, strict=True) if score >= topic.threshold)
    return wanted


@dataclass(frozen=True)
class Search:
    """As the user typed it. What is empty does not filter."""

    query: str = ""
    category: str = ""
    currency: str = ""
    min_price: str = ""
    max_price: str = ""
    drops: bool = False  # only prices that fell lately, the latest first

    def apply(self, deals: Sequence[Deal], now: float) -> list[Deal]:
        if len(self.query) > MAX_QUERY:
            raise FieldError(
                "query", Message("the query has {} characters, and the limit is {}", len(self.query), MAX_QUERY)
            )
        words, category = _patterns(self.query, "query"), _patterns(self.category, "category")
        low = _bound(self.min_price, "min_price", Message("lowest"))
        high = _bound(self.max_price, "max_price", Message("highest"))
        if low and high and low.amount > high.amount:
            raise FieldError(
                "min_price", Message("the lowest price, {}, is above the highest, {}", low.amount, high.amount)
            )
        currency = currency_of(self.currency)
        if self.currency.strip() and not currency:
            raise FieldError("currency", Message("{} is not a currency, such as USD or CNY", repr(self.currency)))
        # Any of a product's names finds all its offers.
        named = {deal.product for deal in deals if not words or _has_all(deal.tracked, words)}
        shelved = {
            d.product for d in deals if all(word.search(fold(d.tracked.offer.category or "")) for word in category)
        }
        found = [
            deal
            for deal in deals
            if deal.product in named
            and deal.product in shelved
            and currency in (None, deal.tracked.offer.currency)
            and (low is None or deal.tracked.price >= low.amount)
            and (high is None or deal.tracked.price <= high.amount)
            and all(may_be_in(limit.sign, deal.tracked.offer.currency) for limit in (low, high) if limit)
        ]
        return recent_drops(found, now) if self.drops else found


def recent_drops(deals: Sequence[Deal], now: float) -> list[Deal]:
    def fell(deal: Deal) -> bool:
        *earlier, current = deal.tracked.history
        is_recent = bool(earlier) and now - current.since <= RECENT_DAYS * DAY
        return (
            is_recent
            and earlier[-1].price > current.price
            and (deal.below_usual or 0) >= _LEAST_DROP
            and deal.can_be_bought
        )

    return sorted(filter(fell, deals), key=lambda deal: -deal.tracked.history[-1].since)


def _patterns(query: str, field: str) -> list[re.Pattern[str]]:
    """A word matches at the start of a word, in any inflection; a number matches whole."""
    if not query.strip():
        return []
    segmenter = Segmenter()
    words = [part for word in segmenter.words(query) for part in _PARTS.findall(word)]
    if not words:
        raise FieldError(field, Message("{} has no letter or digit", repr(query)))
    return [
        re.compile(
            rf"(?<!\d)0*{word}(?!\d)"
            if word.isdigit()
            else f"{'(?<![a-z])' * word.isascii()}(?:{re.escape(word)}|{re.escape(segmenter.term(word) or word)})"
        )
        for word in words
    ]


def _has_all(tracked: Tracked, words: list[re.Pattern[str]]) -> bool:
    offer = tracked.offer
    text = fold(" ".join(filter(None, [offer.name, offer.brand, offer.model, offer.category, offer.gtin])))
    return all(word.search(text) for word in words)


def _bound(text: str, field: str, which: str) -> Money | None:
    if not (text := fold(text).strip().upper()):
        return None
    money = read_money(text)
    if money is None or (money.start, money.end) != (0, len(text)):
        raise FieldError(field, Message("the {} price must be an amount, such as 1299.50, not {}", which, repr(text)))
    return money
