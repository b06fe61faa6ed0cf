from decimal import Decimal

from focused.demo.shops import CHINESE_SALE, FALSE_SALE, MISPRINT, REAL_SALE
from tests.harness import html


def test_three_days_in_the_demos_shops(shops, focused, address, deals):
    seeds = ",".join(site.origin for site in shops.sites[:4])
    flags = ["--store", address, "--delay", 0]
    focused("crawl", "--spider", "deals", "--keywords", "headphones,耳机", "--seeds", seeds, *flags).ok()
    assert "/shelf/audio?page=2" in shops.asked
    assert not [path for path in shops.asked if any(word in path for word in ("cart", "login", "sort", "color"))]
    for day in (1, 2):
        shops.day = day
        focused("refresh", "--all", *flags).ok()
    rows = {row["url"]: row for row in deals()}
    audio = [(shop, good) for shop in range(4) for good in range(6)]
    assert {url: Decimal(row["price"]) for url, row in rows.items()} == {shops.url(*o): shops.price(*o) for o in audio}
    assert list(rows)[:2] == [shops.url(*REAL_SALE), shops.url(*CHINESE_SALE)]
    flagged = {url: row["flags"] for url, row in rows.items() if row["flags"]}
    assert flagged == {shops.url(*FALSE_SALE): ["raised_before_sale"], shops.url(*MISPRINT): ["doubtful"]}
    assert len({row["product"] for row in deals("--all")}) == 12


def test_only_an_on_topic_offer_is_a_reward(serve, focused, address, status, deals):
    def sold(name):
        return f'<title>{name}</title><h1>{name}</h1><p class="price">$40</p><button>Add to cart</button>'

    elsewhere = serve()
    web = serve({"/k": sold("Copper kettle"), "/m": sold("Garden mower"), "/blog": html("Kettle care", "A kettle.")})
    web.pages["/"] = html("Shop", "", "/k", "/m", "/blog", elsewhere.url())
    command = ["crawl", "--spider", "deals", "--name", "k", "--seeds", web.url(), "--store", address, "--delay", 0]
    focused(*command, "--keywords", "kettle").ok()
    assert (status()["fetched"], status()["relevant"], elsewhere.log) == (4, 1, [])
    assert [row["name"] for row in deals()] == ["Copper kettle"]
    focused(*command, "--keywords", "mower").ok()  # the stored pages are judged again
    assert [row["name"] for row in deals()] == ["Garden mower"]


def test_an_offer_seen_only_in_a_listing_is_judged_by_its_name(shops, focused, address, deals):
    seeds = f"{shops.sites[0].origin}/shelf/kitchen"
    topic = ["--keywords", "Hobwell", "--classifier", "vector-space"]  # one that learns would take in all kettles
    focused("crawl", "--spider", "deals", *topic, "--seeds", seeds, "--store", address, "--max-pages", 1).ok()
    assert [row["name"][:10] for row in deals()] == ["Hobwell K1", "Hobwell K2"]


def test_it_needs_shops(focused, address):
    focused("crawl", "--spider", "deals", "--keywords", "kettle", "--store", address).refused("seeds")


def test_inspect_shows_offers(shops, focused):
    shops.day = 2
    (offer,) = focused("inspect", shops.url(*REAL_SALE), "--json").ok().rows()[0]["offers"]
    assert (offer["price"], offer["list_price"], offer["currency"]) == ("139.99", "199.99", "USD")
    assert "139.99 USD" in focused("inspect", shops.url(*REAL_SALE)).ok().out


def test_the_demo(focused):
    shown = focused("demo", "--shops").ok().out
    assert " -30%  Larkwave LW-700 headphones" in shown and "focused serve --store " in shown


def test_a_shops_store_keeps_its_topic_and_its_offers_beside_a_plain_topic(
    shops, serve, focused, address, deals, status
):
    flags, web = ("--store", address, "--delay", 0), serve({"/": "<title>Heron</title><p>A bird has a nest."})
    topic = ("--keywords", "headphones", "--seeds", shops.sites[0].origin)
    focused("crawl", "--spider", "deals", *topic, "--max-pages", 4, *flags).ok()
    focused("crawl", "--spider", "deals", *flags).ok()
    offers = {row["url"] for row in deals()}
    assert offers and status()["topics"] == ["headphones"]
    focused("crawl", "--name", "birds", "--keywords", "bird", "--seeds", web.url(), *flags).ok()
    focused("refresh", "--all", *flags).ok()
    assert offers <= {row["url"] for row in deals()}
