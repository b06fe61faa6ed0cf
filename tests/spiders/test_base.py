import json
import signal
import time
from threading import Event

import pytest

from focused.demo.server import Answer
from tests.harness import BIRDS, TRAINS, html, wait_until

SPIDERS = "tests.spiders.shop"


def stock(asked):
    return Answer(str(len(asked.body)), headers={"Content-Type": "application/json"})


@pytest.fixture
def items(focused, address, tmp_path):
    def read():
        focused("export", "--items", "--store", address, "--output", "items.jsonl").ok()
        return sorted(map(json.loads, (tmp_path / "items.jsonl").open()), key=str)

    return read


def test_callbacks_posts_and_items_survive_a_kill(serve, start, focused, address, items):
    may_answer = Event()
    web = serve({"/": html("Shop", BIRDS, ("/a", "feeder"), ("/gone", "box")), "/a": html("Feeder", BIRDS)})
    web.pages["/stock"] = lambda asked: may_answer.wait() and stock(asked)
    arguments = ["crawl", "--spider", f"{SPIDERS}.ShopSpider", "--seeds", web.url(), "--store", address]
    command = start("focused", *arguments)
    wait_until(lambda: "/stock" in web.paths())
    command.signal(signal.SIGKILL)
    command.wait()
    may_answer.set()
    focused(*arguments).ok()
    assert items() == [{"missing": "box"}, {"name": "feeder", "double": "3.00", "stock": 6}]
    assert web.paths().count("/a") == 1


def test_requests_take_their_pages_verdict(serve, focused, address):
    web = serve({"/trains": html("Trains", TRAINS, "/t1", "/t2"), "/birds": html("Birds", BIRDS, "/b1", "/b2")})
    web.fallback = html("Product")
    seeds = f"{web.url('/trains')},{web.url('/birds')}"
    flags = ["--seeds", seeds, "--store", address, "--min-link-score", 0.05]
    focused("crawl", "--spider", f"{SPIDERS}.ShopSpider", *flags).ok()
    assert sorted(web.paths()[2:]) == ["/b1", "/b2"]


def test_a_callback_that_raises_keeps_its_page_and_what_it_made(serve, focused, address, items, status):
    web = serve({"/": html("Shop", BIRDS, ("/a", "broken")), "/a": html("Broken", BIRDS), "/stock": stock})
    done = focused("crawl", "--spider", f"{SPIDERS}.ShopSpider", "--seeds", web.url(), "--store", address)
    assert "a mistake in the spider" in done.err
    assert [item["name"] for item in items()] == ["broken"] and status()["fetched"] == 2


def test_own_start_requests_and_arguments(serve, start, address, status):
    web = serve({"/": html("Shop", BIRDS)})
    arguments = ["-s", f"SPIDER_MODULES={SPIDERS}", "-a", f"first={web.url()}", "-a", f"store={address}"]
    assert "not even a generator" in start("scrapy", "crawl", "own-start", *arguments).wait().err
    assert status()["fetched"] == 1


def test_a_request_that_cannot_be_stored_is_made_again_in_a_later_run(serve, focused, address, items):
    web = serve({"/": html("Shop", BIRDS), "/a": html("Feeder", BIRDS)})
    for budget in (1, 9):
        flags = ["--seeds", web.url(), "--store", address, "--max-pages", budget]
        focused("crawl", "--spider", f"{SPIDERS}.LambdaSpider", *flags).ok()
    assert items() == [{"url": web.url("/a")}]


def test_rules_give_items_on_any_site_and_inspect_shows_them(serve, focused, address, items):
    web = serve({"/": html("Home", BIRDS, "/a"), "/a": html("Wren", f"<b>Ann</b> {BIRDS}")})
    focused("crawl", "--spider", f"{SPIDERS}.RuledSpider", "--seeds", web.url(), "--store", address).ok()
    assert items() == [{"url": web.url("/a"), "author": "Ann", "site": "notes"}]
    (row,) = focused("inspect", web.url("/a"), "--spider", f"{SPIDERS}.RuledSpider", "--json").ok().rows()
    assert row["items"] == items()


def test_a_start_that_is_no_page_reaches_parse_and_an_errback_gets_scrapys_error(serve, focused, address, items):
    web = serve(
        {"/": Answer("[1]", headers={"Content-Type": "application/json"}), "/slow": lambda _: time.sleep(1) or ""}
    )
    flags = ["--seeds", web.url(), "--store", address, "-s", "RETRY_ENABLED=0", "-s", "DOWNLOAD_BIND_ADDRESS=127.0.0.1"]
    focused("crawl", "--spider", f"{SPIDERS}.ApiSpider", *flags).ok()
    assert items() == [{"error": "DownloadTimeoutError"}, {"got": [1]}]
