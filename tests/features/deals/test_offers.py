import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.features.deals.extraction import find_offers
from focused.features.deals.offer import Offer
from focused.records.page import Download

URL = "https://shop.example/p/1"


def offers(body, title="Copper kettle", head="", encoding="utf-8"):
    html = f"<html><head><title>{title} | Shop</title>{head}</head><body><h1>{title}</h1>{body}</body></html>"
    return find_offers(Download(URL, 200, {"content-type": f"text/html; charset={encoding}"}, html.encode(encoding)))


def script(value, ending=""):
    return f'<script type="application/ld+json">{json.dumps(value)}{ending}</script>'


def product(name, price, **more):
    return {"@type": "Product", "name": name, "offers": {"price": price, "priceCurrency": "EUR"}} | more


def cards(*prices):
    rows = (
        f'<li><a href="/p/{n}"><img src="/{n}.jpg"></a><a href="/p/{n}">Teapot {n}</a>{price}'
        "<button>Add to cart</button>"
        for n, price in enumerate(prices, 5)
    )
    return f"<ul>{''.join(rows)}</ul>"


def test_every_field_of_json_ld():
    prices = [{"price": 39.9, "priceCurrency": "EUR"}, {"price": "59", "priceType": "https://schema.org/ListPrice"}]
    graph = [
        product("Copper kettle", 0, offers={"@id": "#o"}, brand={"name": "Hob &amp; Well"}, image=[{"url": "/k.jpg"}])
        | {"sku": 77, "mpn": "K1", "gtin13": "4006381333931", "category": "Kettles"},
        {"@id": "#o", "@type": "Offer", "priceSpecification": prices, "availability": "https://schema.org/InStock"},
    ]
    assert offers(script({"@graph": graph})) == [
        Offer(
            *("Copper kettle", Decimal("39.9"), Decimal(59), "EUR", URL, "https://shop.example/k.jpg", "in_stock"),
            *("Hob & Well", "K1", "77", "04006381333931", "Kettles"),
        )
    ]


def test_a_stray_semicolon_loses_no_product_and_the_pages_own_comes_first():
    found = offers(script(product("Tea cosy", "5"), ";") + script(product("Copper kettle", "40")))
    assert [(offer.name, offer.price) for offer in found] == [("Copper kettle", 40), ("Tea cosy", 5)]


def test_microdata_keeps_a_nested_product_apart():
    def item(name, price, inner="", role=""):
        return (
            f'<div {role} itemscope itemtype="http://schema.org/Product">{inner}<b itemprop="name">{name}</b>'
            f'<p itemprop="offers" itemscope><i itemprop="price">{price}</i></p></div>'
        )

    found = offers(item("Copper kettle", "1.299,00 €", item("Lid", "9,00 €", role='itemprop="isRelatedTo"')))
    assert [(offer.name, offer.price) for offer in found] == [("Copper kettle", 1299), ("Lid", 9)]


def test_open_graph():
    values = {"price:amount": "50", "sale_price:amount": "40", "price:currency": "GBP", "availability": "oos"}
    (offer,) = offers("", head="".join(f'<meta property="product:{k}" content="{v}">' for k, v in values.items()))
    assert (offer.price, offer.list_price, offer.currency, offer.availability) == (40, 50, "GBP", "out_of_stock")


@pytest.mark.parametrize("button", ["", "<button>Add to cart</button>"])
@pytest.mark.parametrize(
    ("body", "price", "list_price", "final_price"),
    [
        ("<p><del>$59.99</del> <b>$39.99</b> Save $20</p>", "39.99", "59.99", None),
        ('<p>$39.99 <span style="text-decoration: line-through">$59.99</span></p>', "39.99", "59.99", None),
        ("<p>Was $60, now $40</p>", "40", "60", None),
        ('<p>Free shipping over $25</p><p class="price">$<b>39</b><sup>99</sup></p>', "39.99", None, None),
        ('<p class="price">3 packs for $12</p>', "12", None, None),
        ("<p>3 packs for $12</p>", "12", None, None),
        ("<p>59元</p>", "59", None, None),
        ("<div>¥1.2万</div>", "12000", None, None),
        ("<span>1.299,00 €</span>", "1299", None, None),
        ("<p>原价：¥299</p><p>促销价：¥199</p><p>运费 ¥10</p>", "199", "299", None),
        ("<dl><dt>市场价</dt><dd>299元</dd><dt>促销价</dt><dd>199元</dd></dl>", "199", "299", None),
        ("<p>原价¥299 促销价¥199 券后价¥179</p>", "179", "299", None),
        ("<p>原价 ¥200</p><p>限时8.5折</p>", "170", "200", None),
        ("<p>售价 ¥170</p><p>8.5折</p>", "170", None, None),
        ("<p>售价 ¥399</p><p>满300元减50元</p>", "399", None, "349"),
        ("<p>售价 ¥299</p><p>满300减50</p>", "299", None, None),
        ("<p>售价 ¥650</p><p>每满300减50</p>", "650", None, "550"),
    ],
)
def test_visible_prices(body, price, list_price, final_price, button):
    (offer,) = offers(body + button, encoding="gbk" if "价" in body and "¥" not in body else "utf-8")
    expected = [amount and Decimal(amount) for amount in (price, list_price, final_price)]
    assert [offer.price, offer.list_price, offer.final_price] == expected
    assert offer.name == "Copper kettle"


def test_visible_details():
    trail = '<p class="breadcrumb"><a href="/">首页</a><a href="/c">水壶</a></p>'
    (offer,) = offers(f"{trail}<p>售价：59元 缺货</p><p>品牌：青松</p><table><tr><th>型号<td>K1</table>")
    assert (offer.brand, offer.model, offer.category, offer.availability) == ("青松", "K1", "水壶", "out_of_stock")


def test_a_listing_has_no_offer_of_its_own():
    found = offers("<p>Free delivery over $30</p>" + cards("<s>$30</s> $20", "$25", "<b>$</b>9"), "Teapots")
    assert [(o.name, o.price, o.list_price) for o in found] == [
        ("Teapot 5", 20, 30),
        ("Teapot 6", 25, None),
        ("Teapot 7", 9, None),
    ]
    assert (found[0].url, found[0].image) == ("https://shop.example/p/5", "https://shop.example/5.jpg")


def test_suggestions_come_after_the_product_and_lend_it_nothing():
    found = offers('<p class="price">$40</p><button>Add to cart</button>' + cards("<s>$90</s> $20", "$25 sold out"))
    assert [offer.price for offer in found] == [40, 20, 25]
    assert (found[0].list_price, found[0].availability) == (None, "in_stock")


@pytest.mark.parametrize("note", ["满99元包邮", "Free shipping over $50", "运费 ¥10"])
def test_a_threshold_is_no_price_even_if_there_is_no_other(note):
    assert offers(f"<p>{note}</p><button>Add to cart</button>") == []


def test_an_article_about_money_has_no_offer():
    story = "<p>The council said that each of the new kettles had cost $40, and the whole kitchen $2 million.</p>"
    assert offers(f"<article>{story * 3}</article><aside>{cards('$5', '$6')}</aside>") == []


def test_deep_nesting_and_other_media():
    assert offers("<div>" * 3000 + "$5" + script([], "[" * 5000)) == []
    assert find_offers(Download(URL, 200, {"content-type": "application/json"}, b'{"price": "$5"}')) == []


KEYS = st.sampled_from(["@id", "@type", "name", "offers", "price", "priceSpecification", "url", "image", "brand"])
LEAVES = st.sampled_from([None, True, -1, 0, 1e300, float("nan"), "Product", "5", "\ud800\0", "http://[x"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=10)


@given(st.dictionaries(KEYS, VALUES))
def test_any_json_ld_gives_storable_offers(fields):
    for offer in offers(script(product("Copper kettle", "5") | fields)):
        assert offer.price is None or offer.price > 0
        assert b"\0" not in offer.name.encode()


def declared(value, url=URL):
    html = f"<title>Kettle</title>{script(value)}<h1>Kettle</h1>"
    return find_offers(Download(url, 200, {"content-type": "text/html"}, html.encode()))[0].price


@pytest.mark.parametrize(
    "other",
    [
        {"price": 100, "priceType": "https://schema.org/RegularPrice"},
        {"price": 70, "validForMemberTier": {"@id": "#gold"}},
        {"price": 9, "priceComponentType": "https://schema.org/Installment"},
        {"price": 5, "@type": "DeliveryChargeSpecification"},
        {"price": 60, "eligibleQuantity": {"minValue": 10}},
    ],
)
def test_the_price_that_anyone_pays(other):
    details = [other, {"price": 80}]
    for offer in (
        {"priceSpecification": details},
        {"priceSpecification": details, "price": other["price"]},
        {"priceSpecification": {"@type": "CompoundPriceSpecification", "priceComponent": details}},
    ):
        assert declared({"@type": "IndividualProduct", "name": "Kettle", "offers": offer}) == 80


def test_a_sale_price_and_an_offer_that_holds_its_product():
    sale = {"price": 100, "priceSpecification": {"price": 80, "priceType": "https://schema.org/SalePrice"}}
    assert declared({"@type": "Offer", "itemOffered": {"@type": "Product", "name": "Kettle"}} | sale) == 80


@pytest.mark.parametrize("query", ["?variant=2", "?sku=K2"])
def test_the_variant_that_the_url_names(query):
    each = [{"price": 10 * number, "sku": f"K{number}", "url": f"/p/1?variant={number}"} for number in (1, 2)]
    variants = [{"@type": "Product", "name": f"Kettle {offer['sku']}", "offers": offer} for offer in each]
    assert declared({"@type": "Product", "name": "Kettle", "offers": each}, URL + query) == 20
    assert declared({"@type": "ProductGroup", "name": "Kettle", "hasVariant": variants}, URL + query) == 20
