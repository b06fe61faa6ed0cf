"""Picks a page's own price, or none, with a linear model. models/prices/train.py fits its weights."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from importlib.resources import files
from math import exp, log1p
from typing import NamedTuple

from focused.features.deals.extraction import wording
from focused.features.deals.extraction.mentions import Mention
from focused.features.deals.extraction.reading import Reading

Features = dict[str, float]

_IN_SCRIPT = re.compile(r"""[pP]rice\w{0,12}\\?["']?\s?[:=]\s?\\?["']?(\d{1,9}(?:\.\d{1,4})?)""")
_NEAR = 120  # characters


class Candidate(NamedTuple):
    amount: Decimal | None  # None stands for "the page has no price of its own"
    mention: Mention | None  # None if only the markup has it
    features: Features


def pick(choices: list[Candidate], weights: Mapping[str, float] | None = None) -> Candidate:
    """The best mention of the amount that is likeliest, over all its mentions."""
    weights = weights or _trained()
    scores = [sum(weights.get(name, 0) * value for name, value in each.features.items()) for each in choices]
    top = max(scores)
    mass: dict[Decimal | None, float] = {}
    for each, score in zip(choices, scores, strict=True):
        mass[each.amount] = mass.get(each.amount, 0) + exp(score - top)
    amount = max(mass, key=lambda amount: mass[amount])
    best = max(
        range(len(choices)), key=lambda at: (choices[at].amount == amount, bool(choices[at].mention), scores[at])
    )
    return choices[best]


@cache
def _trained() -> dict[str, float]:
    weights: dict[str, float] = json.loads(files("focused.models").joinpath("prices/weights.json").read_text("utf-8"))
    return weights


def candidates(page: Reading) -> list[Candidate]:
    declared = {offer.price for offer in page.own_declared} - {None}
    marked = [amount for amount in dict.fromkeys([page.own_markup.price, page.meta.price]) if amount]
    if not marked and not page.mentions:
        return [Candidate(None, None, {})]
    scripts = " ".join(node.text() for node in page.tree.css("script:not([type*=ld])"))
    scripted = Counter(Decimal(amount) for amount in _IN_SCRIPT.findall(scripts))
    in_cards = {mention for card in page.cards for mention in card.mentions}
    own = [mention for mention in page.mentions if mention not in in_cards]
    shown, old = Counter(m.amount for m in own), {m.amount for m in own if m.is_old}

    def of_amount(amount: Decimal) -> Features:
        return {
            "declared": amount in declared,
            "in meta": amount == page.meta.price,
            "in scripts": amount in scripted,
            "often in scripts": log1p(scripted[amount]),
            "repeated": log1p(min(shown[amount], 5)),
            "old elsewhere": amount in old,
        }

    heading = page.layout.heading
    anchor = heading.start if heading else 0
    plain = [m for m in page.mentions if m.start >= anchor and not (m.is_aside or m.element.is_hidden or m.prose > 40)]
    following = [mention for mention in plain if not mention.is_old] or plain
    is_listing = len(page.cards) > 1 and not marked and bool(following) and following[0] in in_cards
    is_listing = is_listing and not (page.own_declared or page.buy_places)
    ranks = {mention: rank for rank, mention in enumerate(m for m in following if m not in in_cards)}
    others = wording.OTHERS_HEADING.search(page.layout.text, following[0].end if following else anchor)
    alike = Counter(names for names, _ in {(m.names, m.amount) for m in page.mentions})
    found = [Candidate(None, None, _of_no_price(page, bool(marked)))]
    found += [Candidate(amount, None, of_amount(amount) | {"markup alone": 1}) for amount in marked]
    for index, mention in enumerate([] if is_listing else own):
        # A threshold or a fee is no price, even on a page that shows no other, unless the page calls it one.
        if mention.is_aside and mention.amount not in marked and not wording.PRICE_NAME.search(mention.names):
            continue
        neighbours = [m for m in own[max(index - 2, 0) : index + 3] if 0 < abs(m.start - mention.start) < _NEAR]
        prices = [m for m in neighbours if not m.is_aside]
        features = of_amount(mention.amount) | _of_mention(mention) | _of_place(page, mention, anchor)
        features |= {
            "first after heading": ranks.get(mention) == 0,
            "under other products": others is not None and mention.start > others.start(),
            "one of many alike": log1p(min(alike[mention.names] - 1, 10)) if mention.names.strip() else 0,
            "early after heading": 1 / (1 + ranks[mention]) if mention in ranks else 0,
            "old beside a lower price": mention.is_old and any(m.amount < mention.amount for m in prices),
            "below an old price": any(m.is_old and m.amount > mention.amount for m in neighbours),
            "above its neighbour": any(
                m in ranks and mention.amount / 2 < m.amount < mention.amount for m in neighbours
            ),
        }
        found.append(Candidate(mention.amount, mention, features))
    return found


def _of_no_price(page: Reading, is_marked: bool) -> Features:
    kind = (page.layout.meta("og:type") or "").lower()
    return {
        "none": 1,
        "none: marked price": is_marked,
        "none: product": bool(page.own_declared) or "product" in kind,
        "none: article": kind == "article" or bool(page.layout.meta("article:published_time")),
        "none: long read": log1p(sum(len(line) for line in page.layout.text.split("\n") if len(line) > 150) / 2000),
        "none: little else": len(page.layout.text) < 200 and len(page.mentions) <= 3,
        "none: buy button": bool(page.buy_places),
    }


def _of_mention(mention: Mention) -> Features:
    lineage = list(mention.element.lineage())
    near = " ".join(element.names for element in lineage[:3])
    far = " ".join(element.names for element in lineage[:10] if element.tag not in ("body", "html"))
    tags = {element.tag for element in lineage}
    return {
        "struck": mention.is_struck,
        "old": mention.is_old,
        "aside": mention.is_aside,
        "hidden": mention.element.is_hidden,
        "no sign": not mention.sign,
        "prose": log1p(mention.prose / 10),
        "now label": bool(wording.NOW_LABEL.search(mention.label)) and mention.prose < 30,
        "price label": bool(wording.PRICE_LABEL.search(mention.label)) and mention.prose < 30,
        "price name": bool(wording.PRICE_NAME.search(mention.names)),
        "price name near": bool(wording.PRICE_NAME.search(near)),
        "now name": bool(wording.NOW_NAME.search(mention.names)),
        "fee name": bool(wording.FEE_NAME.search(near)),
        "product name": bool(wording.PRODUCT_NAME.search(far)),
        "elsewhere name": bool(wording.ELSEWHERE_NAME.search(far)),
        "in link": "a" in tags,
        "in list": "li" in tags,
        "in margin": not tags.isdisjoint(["nav", "footer", "aside"]),
        "stressed": any(element.tag in ("b", "strong", "h1", "h2", "h3") for element in lineage[:2]),
    }


def _of_place(page: Reading, mention: Mention, anchor: int) -> Features:
    shared = page.layout.around(min(anchor, mention.start), max(anchor + 1, mention.end))
    to_button = min((abs(place - mention.start) for place in page.buy_places), default=10**6)
    return {
        "before heading": mention.start < anchor,
        "far from heading": log1p(abs(mention.start - anchor) / 200),
        "far in tree": log1p((shared.end - shared.start) / 1000),
        "near button": 1 / (1 + to_button / 200),
    }
