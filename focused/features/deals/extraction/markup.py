"""Products that a page declares in JSON-LD, microdata, RDFa or OpenGraph."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from html import unescape
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from selectolax.lexbor import LexborNode

from focused.features.deals.extraction.layout import PageLayout
from focused.features.deals.extraction.money import currency_of, read_money
from focused.features.deals.extraction.wording import availability_of
from focused.features.deals.offer import Offer, valid_gtin
from focused.records.urls import fingerprint, resolve

Thing = dict[str, Any]

_PRODUCT = re.compile(r"(?:(?:individual)?product(?:group|model)?|someproducts|book|vehicle|car)$", re.IGNORECASE)
_OLD_PRICE = re.compile("ListPrice|Strikethrough|Regular|SRP|MinimumAdvertised|Invoice", re.IGNORECASE)
_CHARGE = re.compile("Charge|Install?ment|Subscription|Downpayment|Fee$", re.IGNORECASE)
_CONDITIONS = ("validForMemberTier", "membershipPointsEarned", "billingDuration", "billingIncrement")
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean")
_MAX_DEPTH = 12
_DECODER = json.JSONDecoder(strict=False, parse_float=str)
_COMMENT_OR_LAST_COMMA = re.compile(r"^\s*//.*$|,(?=\s*[}\]])", re.MULTILINE)


def declared_products(layout: PageLayout, region: str, url: str) -> list[Offer]:
    """In page order, JSON-LD first. URLs are as written."""
    blocks = [block for node in layout.tree.css('script[type*="ld+json" i]') for block in _blocks(node.text())]
    for scope, name in (("itemscope", "itemprop"), ("typeof", "property")):
        blocks += [
            _scoped(node, scope, name) for node in layout.tree.css(f"[{scope}]:not([{scope}] [{scope}][{name}])")
        ]
    things = list(_things(blocks))
    by_id = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str) and len(thing) > 2}
    products = [thing for thing in things if _is_product(thing)]
    covered = {id(each) for each in _things(products)}
    for offer in (
        thing for thing in things if id(thing) not in covered
    ):  # an offer may come first, and hold its product
        products += [item | {"offers": offer} for item in _inner([offer], "itemOffered", by_id) if _is_product(item)]
    return [_offer(product, by_id, region, url) for product in products]


def open_graph(layout: PageLayout, region: str) -> Offer:
    """What the page's meta elements say, including prices in microdata that belong to no product."""
    meta = layout.meta
    usual = read_money(meta("product:price:amount", "og:price:amount", "og:product:price:amount", "product:price"))
    sale = read_money(meta("product:sale_price:amount"))
    old = read_money(meta("product:original_price:amount", "og:price:standard_amount")) or (sale and usual)
    money = sale or usual
    return Offer(
        price=(money.amount or None) if money else None,
        list_price=old.amount if old else None,
        currency=currency_of(meta("product:price:currency", "og:price:currency"), region),
        image=meta("og:image"),
        availability=availability_of(meta("product:availability", "og:availability")),
        brand=meta("product:brand", "og:brand"),
        sku=meta("product:retailer_item_id"),
        gtin=valid_gtin(meta("product:ean", "product:upc", "product:gtin", "og:upc")),
        category=meta("product:category"),
    )


def _blocks(script: str) -> list[Any]:
    """Whatever follows the value, such as a stray semicolon, is left unread."""
    if opening := re.search(r"[{\[](?!CDATA)", script.replace("<![", "   ")):
        source = script[opening.start() :]
        for text in (source, _COMMENT_OR_LAST_COMMA.sub("", source)):
            with suppress(ValueError, RecursionError):
                return [_DECODER.raw_decode(text)[0]]
    return []


def _scoped(node: LexborNode, scope: str, name: str, depth: int = 0) -> Thing:
    """An item of microdata or RDFa, in the shape of JSON-LD."""
    thing: Thing = {"@type": node.attrs.get("itemtype") or node.attrs.get("typeof") or ""}
    waiting = list(node.iter())[::-1]
    while waiting:
        child = waiting.pop()
        attributes = child.attributes if child.is_element_node else {}
        if scope not in attributes:
            waiting += list(child.iter())[::-1]
        for key in (attributes.get(name) or "").split()[:3]:
            if scope in attributes:
                value: Any = _scoped(child, scope, name, depth + 1) if depth < _MAX_DEPTH // 3 else None
            else:
                link = None if key in ("name", "brand", "price") else attributes.get("href") or attributes.get("src")
                value = attributes.get("content") or link or child.text()[:500]
            thing.setdefault(key.rpartition(":")[2], []).append(value)
    return thing


def _things(value: Any, depth: int = 0) -> Iterator[Thing]:
    if isinstance(value, dict):
        yield value
        if str(value.get("@type")).endswith("Review"):  # what is reviewed here is sold elsewhere
            return
        value = [inner for key, inner in value.items() if key not in ("review", "itemOffered", "isVariantOf")]
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for inner in value:
            yield from _things(inner, depth + 1)


def _is_product(thing: Thing) -> bool:
    return any(_PRODUCT.fullmatch(re.split("[/:]", str(kind).strip())[-1]) for kind in _all(thing.get("@type")))


def _inner(things: list[Thing], key: str, by_id: dict[str, Thing]) -> list[Thing]:
    found = [each for thing in things for each in _all(thing.get(key)) if isinstance(each, dict)]
    return [by_id.get(str(each.get("@id")), each) if len(each) <= 2 else each for each in found]


def _is_named_by(url: str, thing: Thing) -> bool:
    """Whether the page's address picks this variant, by its own address or by its code in the query."""
    own, query = resolve(_text(thing.get("url"), "url") or "#", url), urlsplit(url).query
    codes = {_text(thing.get(key)) for key in ("sku", "productID", "mpn", *_GTINS)}
    is_here = "url" in thing and own is not None and fingerprint(own) == fingerprint(url)
    return is_here or not codes.isdisjoint(value for _, value in parse_qsl(query))


def _is_for_anyone(price: Thing) -> bool:
    """Not a member's price, a price for many pieces, an instalment or a charge."""
    kinds = (str(each) for key in ("@type", "priceComponentType") for each in _all(price.get(key)))
    least = _text(price.get("eligibleQuantity"), "minValue") or ""
    is_bulk = least.isdecimal() and int(least) > 1
    return not (is_bulk or any(map(_CHARGE.search, kinds)) or any(price.get(key) for key in _CONDITIONS))


def _prices(offer: Thing, by_id: dict[str, Thing]) -> tuple[Thing, Thing]:
    """What says the price that anyone pays now, and what says the claimed one."""
    details = _inner([offer], "priceSpecification", by_id)
    details = [each for each in (*details, *_inner(details, "priceComponent", by_id)) if _price(each)]
    open_ = list(filter(_is_for_anyone, details))
    old = [each for each in open_ if _OLD_PRICE.search(str(each.get("priceType")))]
    sale = [each for each in open_ if "sale" in str(each.get("priceType") or each.get("name")).lower()]
    plain = [each for each in open_ if each not in old]
    whole = [each for each in plain if not each.get("referenceQuantity")] or plain  # or it is by the kilogram
    is_restricted = _price(offer) in set(map(_price, details)) - set(map(_price, whole)) and (whole or old)
    own = [offer] if _price(offer) and not is_restricted else []
    paid = next(iter([*sale, *own, *sorted(whole, key=lambda each: _price(each) or 0), *old]), offer)
    return paid, next((each for each in (*old, *own, *whole) if (_price(each) or 0) > (_price(paid) or 0)), {})


def _offer(product: Thing, by_id: dict[str, Thing], region: str, url: str) -> Offer:
    def inner(things: list[Thing], key: str) -> list[Thing]:
        return _inner(things, key, by_id)

    variants = inner([product], "hasVariant")
    named = [each for each in variants if any(_is_named_by(url, t) for t in (each, *inner([each], "offers")))]
    offers = inner(named, "offers") or inner([product], "offers") or inner(variants, "offers")
    offers = [*offers, *inner(offers, "offers"), product]
    offers.sort(key=lambda offer: availability_of(_text(offer.get("availability"))) == "out_of_stock")
    offers.sort(key=lambda offer: (not _is_for_anyone(offer), offer is product or not _is_named_by(url, offer)))
    chosen = next((each for each in offers if _price(_prices(each, by_id)[0])), offers[0])
    priced, old = _prices(chosen, by_id)
    return Offer(
        name=_text(product.get("name")) or "",
        price=_price(priced),
        list_price=_price(old),
        currency=currency_of(_text(priced.get("priceCurrency") or chosen.get("priceCurrency")), region),
        url=_text(product.get("url") or chosen.get("url"), "url") or "",
        image=_text(product.get("image"), "url"),
        availability=availability_of(_text(chosen.get("availability"), "@id")),
        brand=_text(inner([product], "brand") or product.get("brand") or product.get("manufacturer")),
        model=_text(product.get("model") or product.get("mpn")),
        sku=_text(product.get("sku") or chosen.get("sku") or product.get("productID")),
        gtin=next(filter(None, (valid_gtin(_text(t.get(key))) for t in (product, chosen) for key in _GTINS)), None),
        category=_text(product.get("category")),
    )


def _price(thing: Thing) -> Decimal | None:
    money = read_money(_text(thing.get("price") or thing.get("lowPrice")))
    return (money.amount or None) if money else None


def _all(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: Any, key: str = "name") -> str | None:
    first = next(iter(_all(value)), None)
    if isinstance(first, dict):
        first = next(iter(_all(first.get(key) or first.get("@value"))), None)
    if not isinstance(first, str | int):
        return None
    text = str(first) if key == "url" else unescape(str(first))
    # JSON can spell a NUL or half a character, which no store takes.
    return " ".join(re.sub("[\0\ud800-\udfff]", "", text).split())[: 2000 if key == "url" else 300] or None
