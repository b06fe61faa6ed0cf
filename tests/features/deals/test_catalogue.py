import csv
import time

import pytest

from focused.features.deals.catalogue import Search, load_deals
from focused.features.deals.rows import deal_row
from focused.features.deals.tracking import tracked_offers
from focused.records.errors import FocusedError
from tests.features.deals.stock import fill, put


def rows(store, **search):
    with store.read() as db:
        deals = load_deals(db, time.time(), everything=True)
    return [deal_row(deal) for deal in Search(**search).apply(deals, time.time())]


def histories(store):
    with store.read() as db:
        return {each.offer.name: [point.price for point in each.history] for each in tracked_offers(db)}


def test_a_real_cut_comes_first_and_a_misprint_last(store):
    fill(store)
    best, *others, worst = rows(store)
    assert (best["url"], best["discount"], best["flags"]) == ("https://a.example/0", 0.3, [])
    (claimed,) = (row for row in others if row["list_price"])
    assert claimed["flags"] == ["raised_before_sale"] and claimed["discount"] < 0
    assert (worst["price"], worst["flags"], worst["discount"]) == (5, ["doubtful"], None)
    assert worst["cycle"][0] == worst["url"] and len(worst["cycle"]) == 4
    assert all(row["price_elsewhere"] == 500 for row in others if row["product"] == worst["product"])


def test_other_currencies_and_sold_out_offers_are_no_yardstick(store):
    put(store, "https://a.example/", {"name": "Acme K1", "price": 100})
    put(store, "https://b.example/", {"name": "Acme K1", "price": 700, "currency": "CNY"})
    put(store, "https://c.example/", {"name": "Acme K1", "price": 50, "availability": "sold out"})
    assert [(row["price"], row["discount"]) for row in rows(store)] == [(100, None), (700, None), (50, 0.5)]


def test_a_steep_fall_that_no_shop_bears_out_is_doubted(store):
    put(store, "https://a.example/", {"name": "Acme K1", "price": 1299}, days_ago=3)
    put(store, "https://a.example/", {"name": "Acme K1", "price": "1.29"})
    assert rows(store)[0]["flags"] == ["doubtful"] and rows(store, drops=True) == []


def test_a_shop_that_is_misread_throughout_is_doubted(store):
    for number, price in enumerate([100, 150, 200]):
        put(store, f"https://a.example/{number}", {"name": f"Acme K{number}", "price": price})
        put(store, f"https://b.example/{number}", {"name": f"Acme K{number}", "price": 9})
    found = [(row["shop"], row["flags"], row["discount"]) for row in rows(store)]
    assert found == [("a.example", [], None)] * 3 + [("b.example", ["doubtful"], None)] * 3


def test_a_product_page_overrules_listings_and_survives_a_new_name(store):
    put(store, "https://a.example/list", {"name": "K1", "price": 90, "url": "https://a.example/k"}, days_ago=9)
    assert histories(store) == {"K1": [90]}
    put(store, "https://a.example/k", {"name": "Acme K1", "price": 100}, days_ago=8)
    put(store, "https://a.example/k", {"name": "New Acme K1", "price": 100}, days_ago=7)
    put(store, "https://a.example/k", {"name": "New Acme K1", "price": 100, "final_price": 80}, days_ago=6)
    assert histories(store) == {"New Acme K1": [100, 80]}
    put(store, "https://a.example/k")
    assert histories(store) == {}


def test_history_survives_a_move_to_another_page_of_the_listing(store):
    put(store, "https://a.example/list", {"name": "K1", "price": 90, "url": "https://a.example/k"}, days_ago=9)
    put(store, "https://a.example/list", days_ago=2)
    put(store, "https://a.example/list?page=2", {"name": "K1", "price": 70, "url": "https://a.example/k"}, days_ago=2)
    assert histories(store) == {"K1": [90, 70]}


def test_several_products_on_one_page(store):
    put(store, "https://a.example/", {"name": "Small", "price": 5}, {"name": "Large", "price": 9}, days_ago=2)
    put(store, "https://a.example/", {"name": "Small", "price": 5}, {"name": "Large", "price": 8})
    assert histories(store) == {"Small": [5], "Large": [9, 8]}


@pytest.mark.parametrize(
    ("search", "count"),
    [
        ({"query": "KETTLES"}, 3),
        ({"query": "phone"}, 3),
        ({"query": "acme 128gb"}, 3),
        ({"query": "12"}, 0),
        ({"query": "青松耳機"}, 3),
        ({"category": " audio"}, 6),
        ({"min_price": "$100", "max_price": "1,000"}, 4),
        ({"max_price": "７０"}, 5),
        ({"currency": "cny"}, 0),
        ({"drops": True}, 1),
    ],
)
def test_search(store, search, count):
    fill(store)
    assert len(rows(store, **search)) == count


@pytest.mark.parametrize(
    "search",
    [
        {"min_price": "cheap"},
        {"max_price": "-5"},
        {"max_price": "2k"},
        {"min_price": "9", "max_price": "1"},
        {"currency": "beads"},
        {"query": "%"},
        {"query": "a" * 201},
    ],
)
def test_a_bad_search_is_refused(search):
    with pytest.raises(FocusedError):
        Search(**search).apply([], 0)


def test_the_command(store, address, focused, tmp_path):
    fill(store)
    put(store, "https://d.example/", {"name": "=cmd \x1b[2J kettle", "price": 1})
    shown = focused("deals", "kettle", "--store", address).ok().out
    assert shown.startswith(" -30%  Acme K1 kettle  70 USD") and "raised to 160" in shown and "\x1b" not in shown
    (row,) = focused("deals", "--drops", "--json", "--store", address).ok().rows()
    assert [point["price"] for point in row["history"]] == ["100", "70"]
    focused("deals", "--store", address, "--output", "deals.csv").ok()
    names = [row["name"] for row in csv.DictReader((tmp_path / "deals.csv").open(encoding="utf-8-sig"))]
    assert len(names) == 13 and any(name.startswith("'=cmd") for name in names)
    focused("deals", "--store", address, "--tolerance", "nan").refused("--tolerance")
