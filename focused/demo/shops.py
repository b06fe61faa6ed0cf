"""Five made-up shops, three English and two Chinese, that sell the same goods and mark them up in different ways."""

import json
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from urllib.parse import parse_qs, urlsplit

from focused.demo.goods import CATEGORIES, GOODS, Good
from focused.demo.server import Answer, Asked, Site

_SHELF = 4  # products on a page of a listing
_YUAN_A_DOLLAR = 7


@dataclass(frozen=True)
class Shop:
    name: str
    style: str
    level: float  # how dear it is
    is_chinese: bool = False


SHOPS = (
    Shop("Bright Audio", "json-ld", 1.0),
    Shop("Corner Electric", "microdata", 1.04),
    Shop("Attic Outlet", "script", 0.98),
    Shop("青松数码", "labels", 1.0, is_chinese=True),
    Shop("小巷电器", "bare", 1.03, is_chinese=True),
)
LAST_DAY = 2
# For a shop and a good, its share of the usual price on each day.
REAL_SALE, FALSE_SALE, CHINESE_SALE, MISPRINT = (0, 0), (1, 1), (3, 2), (1, 3)
_EVENTS = {REAL_SALE: (1, 1, 0.7), FALSE_SALE: (1, 1.5, 1.02), CHINESE_SALE: (1, 1, 0.8), MISPRINT: (1, 1, 0.1)}


class DemoShops:
    """Set `day` to move the prices."""

    def __init__(self) -> None:
        self.day = 0
        self.asked: list[str] = []
        self.sites = [Site(partial(self._answer, shop)) for shop in range(len(SHOPS))]

    def close(self) -> None:
        for site in self.sites:
            site.close()

    def url(self, shop: int, good: int) -> str:
        return f"{self.sites[shop].origin}/item/{good}"

    def price(self, shop: int, good: int, day: int | None = None) -> Decimal:
        share = _EVENTS.get((shop, good), (1, 1, 1))[self.day if day is None else day]
        dollars = GOODS[good].dollars * SHOPS[shop].level * share
        return Decimal(round(dollars * _YUAN_A_DOLLAR)) if SHOPS[shop].is_chinese else round(dollars) - Decimal("0.01")

    def _answer(self, shop: int, asked: Asked) -> Answer:
        self.asked.append(asked.path)
        address, chinese = urlsplit(asked.path), SHOPS[shop].is_chinese
        kind, _, name = address.path.strip("/").partition("/")
        if kind == "item" and name in map(str, range(len(GOODS))):
            title, content = GOODS[int(name)].name(chinese), self._product(shop, int(name))
        elif kind == "shelf" and name in CATEGORIES:
            second = parse_qs(address.query).get("page") == ["2"]
            title, content = CATEGORIES[name][chinese], self._listing(shop, name, second)
        elif kind in ("", "cart", "login"):
            title, content = SHOPS[shop].name, f"<h1>{SHOPS[shop].name}</h1>"
        else:
            return Answer(status=404)
        menu = "".join(f'<a href="/shelf/{key}">{names[chinese]}</a> ' for key, names in CATEGORIES.items())
        cart, login, note = (
            ("购物车", "登录", "满99元包邮") if chinese else ("Cart", "Sign in", "Free shipping over $50")
        )
        return Answer(
            f'<!doctype html><html lang="{"zh" if chinese else "en"}"><title>{title} | {SHOPS[shop].name}</title>'
            f'<nav>{menu}<a href="/cart">{cart}</a> <a href="/login">{login}</a><p>{note}</p></nav>'
            f"<main>{content}</main></html>"
        )

    def _listing(self, shop: int, category: str, second: bool) -> str:
        chinese = SHOPS[shop].is_chinese
        goods = [number for number, good in enumerate(GOODS) if good.category == category]
        sign = "" if SHOPS[shop].style == "bare" else "¥" if chinese else "$"
        cards = "".join(
            f'<li class="box"><a href="/item/{n}">{GOODS[n].name(chinese)}</a> <b>{sign}{self.price(shop, n)}</b></li>'
            for n in (goods[_SHELF:] if second else goods[:_SHELF])
        )
        facets = ("sort=price", "sort=name", "color=black", "color=white", "color=black&sort=price")
        links = "".join(f'<a href="?{facet}">{facet}</a> ' for facet in facets)
        more = f'<a href="?page=2">{"下一页" if chinese else "Next"}</a>' if goods[_SHELF:] and not second else ""
        return f"<h1>{CATEGORIES[category][chinese]}</h1><p>{links}</p><ul>{cards}</ul>{more}"

    def _product(self, shop: int, number: int) -> str:
        good, chinese = GOODS[number], SHOPS[shop].is_chinese
        price, before = self.price(shop, number), self.price(shop, number, max(self.day - 1, 0))
        shelf = CATEGORIES[good.category][chinese]
        trail = f'<a href="/">{SHOPS[shop].name}</a> <a href="/shelf/{good.category}">{shelf}</a>'
        offer = _offer(SHOPS[shop].style, good, price, before if before > price else None)
        buy = f'<a href="/cart?add={number}">{"加入购物车" if chinese else "Add to cart"}</a>'
        return f'<p class="breadcrumbs">{trail}</p><h1>{good.name(chinese)}</h1>{offer}{buy}'


def _offer(style: str, good: Good, price: Decimal, was: Decimal | None) -> str:
    name = good.name(is_chinese=False)
    shown = (f"<del>${was}</del> " if was else "") + f"<b>${price}</b>"
    if style == "json-ld":
        offer = {"price": str(price), "priceCurrency": "USD", "availability": "https://schema.org/InStock"}
        product = {"@type": "Product", "name": name, "brand": good.brand, "gtin13": good.gtin, "offers": offer}
        return f'<script type="application/ld+json">{json.dumps(product)}</script><p>{shown}</p>'
    if style == "microdata":
        return (
            f'<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="{name}">'
            f'<p itemprop="brand">{good.brand}</p><p itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
            f'<meta itemprop="price" content="{price}"><meta itemprop="priceCurrency" content="USD">{shown}</p></div>'
        )
    if style == "script":
        return (
            f'<p>{shown}</p><table><tr><th>Maker</th><td>{good.brand}</td></tr></table><p class="left">In stock</p>'
            f'<script>track({{"barcode": "{good.gtin}"}})</script>'
        )
    if style == "labels":
        prices = f"<p>原价：¥{was}</p><p>促销价：¥{price}</p>" if was else f"<p>售价：¥{price}</p>"
        return f"{prices}<p>满2000减100</p><p>条形码：{good.gtin}</p>"
    return f'<p><i class="rmb"></i><span id="xj">{price}</span></p>'  # the sign comes from a style sheet
