"""Which offers are for the same product: by GTIN, else by brand and model, else by name."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from focused.features.deals.offer import Offer
from focused.features.deals.signatures import Signature, signature

_MIN_LIKENESS = 0.7
_RARE_WORDS = 3  # how many of a name's words are looked up
_MAX_CANDIDATES = 30  # for each of them
_MAX_COMPARED = 5  # names of one product
_TELLING_CODE = 5  # characters


@dataclass(eq=False)
class _Product:
    gtin: str | None
    members: list[int] = field(default_factory=list)


def match_products(offers: Sequence[Offer]) -> list[list[int]]:
    """Groups of indices. A wrong match invents a discount, so what is in doubt stays apart."""
    signatures = [signature(offer) for offer in offers]
    frequency = Counter(word for each in signatures for word in each.words)
    products: list[_Product] = []
    by_gtin: dict[str | None, _Product] = {}
    index: dict[Hashable, dict[_Product, None]] = defaultdict(dict)
    for at in sorted(range(len(offers)), key=lambda at: offers[at].gtin is None):
        own, gtin = signatures[at], offers[at].gtin
        rarest = sorted(own.words, key=lambda word: (frequency[word] == 1, frequency[word], word))
        product = by_gtin.get(gtin)
        if gtin is None:
            found = (each for key in _keys(own, rarest[:_RARE_WORDS]) for each in index.get(key, ()))
            fits = {each: _fit(own, [signatures[other] for other in each.members[:_MAX_COMPARED]]) for each in found}
            best = max(fits, key=lambda each: fits[each], default=None)
            product = best if best and fits[best] >= _MIN_LIKENESS else None
        if product is None:
            products.append(product := _Product(gtin))
            if gtin:
                by_gtin[gtin] = product
        product.members.append(at)
        for key in _keys(own, rarest):
            if len(index[key]) < _MAX_CANDIDATES:
                index[key][product] = None
    return [sorted(product.members) for product in products]


def _keys(own: Signature, words: list[str]) -> list[Hashable]:
    keys: list[Hashable] = [(own.variant, own.codes, word) for word in words]
    return [*keys, (own.variant, own.model)] if own.model else keys


def _fit(own: Signature, members: list[Signature]) -> float:
    if any(_contradict(own, other) for other in members):
        return 0
    return max(_likeness(own, other) for other in members)


def _contradict(a: Signature, b: Signature) -> bool:
    # 索尼 may well be Sony.
    if a.brand.isascii() == b.brand.isascii() and a.brand not in b.brand and b.brand not in a.brand:
        return True
    if a.model and b.model and a.model not in b.model and b.model not in a.model:
        return True
    return any(values != b.measures.get(unit, values) for unit, values in a.measures.items())


def _likeness(a: Signature, b: Signature) -> float:
    if a.variant != b.variant:
        return 0
    if a.model and a.model == b.model and a.brand and a.brand == b.brand:
        return 2
    shared, (fewer, more) = len(a.words & b.words), sorted([len(a.words), len(b.words)])
    if a.codes != b.codes or not shared:
        return 0
    if any(len(code) >= _TELLING_CODE and not code.isdigit() for code in a.codes):
        return 1 + shared / more
    # With a number in common, one name may say more than the other. Without, every word counts.
    return 0.8 * shared / fewer + 0.2 * shared / more if a.codes else (shared / (fewer + more - shared)) ** 1.5
