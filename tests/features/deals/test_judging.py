"""Price histories over months, and what makes a discount."""

import time

import pytest

from focused.demo.server import Answer
from focused.features.deals.catalogue import Search, load_deals
from focused.features.deals.history import DAY
from focused.features.deals.rows import deal_row
from tests.features.deals.stock import put
from tests.features.deals.test_catalogue import rows
from tests.features.deals.test_offers import product, script


def sell(store, **histories):
    """For each shop, its prices by how many days ago they began."""
    for shop, prices in histories.items():
        for days_ago, price in prices.items():
            put(store, f"https://{shop}.example/", {"name": "Acme K1", "price": price}, days_ago=days_ago)
    return {row["shop"][0]: row for row in rows(store)}


def test_a_fall_back_from_a_raise_is_no_drop(store):
    assert sell(store, a={120: 300, 20: 499, 1: 299})["a"]["flags"] == ["raised_before_sale"]
    assert rows(store, drops=True) == []


def test_two_shops_that_cut_both_have_a_discount(store):
    found = sell(store, a={150: 100, 2: 70}, b={150: 100, 1: 70})
    assert [row["discount"] for row in found.values()] == [0.3, 0.3] and len(rows(store, drops=True)) == 2


def test_a_rise_elsewhere_makes_no_discount(store):
    assert sell(store, a={150: 100}, b={150: 100, 3: 140})["a"]["discount"] == 0


def test_the_price_that_jumped_is_the_doubtful_one(store):
    found = sell(store, a={60: 100}, b={60: 102, 1: 1020})
    assert [(row["flags"], row["discount"]) for row in found.values()] == [([], None), (["doubtful"], None)]


def test_a_misread_price_has_a_reason_for_a_shopper(store):
    assert sell(store, a={9: 257}, b={9: 257}, c={9: 25.7})["c"]["reasons"][0] == "90% below the other shops' 257"


@pytest.mark.parametrize(
    ("search", "names"),
    [
        ({"query": "无线耳机"}, ["无线降噪耳机"]),
        ({"category": "Phones"}, ["P8"]),
        ({"max_price": "500元"}, ["无线降噪耳机"]),
    ],
)
def test_filters(store, search, names):
    put(
        store, "https://a.example/1", {"name": "无线降噪耳机", "price": 99, "currency": "CNY", "category": "Headphones"}
    )
    put(store, "https://a.example/2", {"name": "P8", "price": 99, "category": "Mobile phones"})
    assert [row["name"] for row in rows(store, **search)] == names


def test_an_offer_that_can_no_longer_be_checked_sinks(serve, focused, address, store, deals):
    def shop(name, price):
        return f"<title>{name}</title>{script(product(name, price))}<h1>{name}</h1><p>€{price}</p>"

    cutting, steady = serve({"/": shop("Acme K1", 100)}), serve({"/": shop("Brio Z9", 50)})
    flags = ("--store", address, "--delay", 0)
    focused("crawl", "--spider", "deals", "--name", "all", "--seeds", f"{cutting.url()},{steady.url()}", *flags).ok()
    for answer, first in ((shop("Acme K1", 60), "Acme K1"), (Answer(status=403), "Brio Z9")):
        cutting.pages["/"] = answer
        focused("refresh", "--all", *flags).ok()
        assert (found := deals())[0]["name"] == first
    assert found[1]["flags"] == ["stale"] and found[1]["checked_at"][:10] in found[1]["reasons"][-1]
    with store.read() as db:
        later = Search().apply(load_deals(db, now := time.time() + 20 * DAY), now)
    assert [deal_row(deal)["flags"] for deal in later] == [["stale"], ["stale"]]
