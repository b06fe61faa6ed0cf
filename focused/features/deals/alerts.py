"""An alert for a price, such as "headphones under $80", "耳机 低于 500元" or "< 500"."""

import json
import re
from dataclasses import dataclass
from typing import Self

from focused.features.deals.extraction.fields import is_offer, offer_from
from focused.features.deals.extraction.money import Money, may_be_in, read_money
from focused.features.deals.offer import Offer
from focused.features.deals.rows import money
from focused.language.folding import fold
from focused.records.event import Event
from focused.search.one_page import answers
from focused.store import Database
from focused.topics.topic import Topic

_LIMIT = re.compile(r"(?:\bprice ?|价格)?(?:<=?|≤|\b(?:under|below|at most|up to)\b|低于|不超过|不高于)|(?:以下|以内)$")


@dataclass(frozen=True)
class PriceAlert:
    topic: Topic
    words: str
    limit: Money

    @classmethod
    def read(cls, topic: Topic, text: str) -> Self | None:
        *before, amount = (
            filter(None, map(str.strip, _LIMIT.split(folded := fold(text)))) if text.strip("<=≤ ") else [""]
        )
        limit = read_money(amount.upper())
        is_whole = limit is not None and (limit.start, limit.end) == (0, len(amount))
        if limit and is_whole and (_LIMIT.search(folded) or not amount.isdecimal()):
            return cls(topic, " ".join(before), limit)
        return None

    def __call__(self, db: Database, event: Event) -> list[str]:
        """The offers that came with the event, or whose terms it changed."""
        made = map(json.loads, db.items.made_with(event.key, event.at.timestamp()))
        offers = [offer_from(fields, event.url) for fields in made if is_offer(fields)]
        verdict = db.verdicts.get(self.topic.name, [event.key]).get(event.key) if offers else None
        wanted = [self.words] if self.words or (verdict and verdict.relevant) else self.topic.keywords or [""]
        return [
            f"{offer.name}: {money(price, offer.currency)}"
            for offer in offers
            if (price := offer.final_price or offer.price) and price <= self.limit.amount and self._is_open(offer)
            if any(answers(words, offer.url, f"{offer.name} {offer.category or ''}") for words in wanted)
        ]

    def _is_open(self, offer: Offer) -> bool:
        return offer.availability != "out_of_stock" and may_be_in(self.limit.sign, offer.currency)
