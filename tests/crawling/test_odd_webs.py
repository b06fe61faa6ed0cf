"""Traps, copies and outages, on webs without a network."""

import calendar
import re
from random import Random
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from focused.export.rows import best_pages
from focused.service.status import read_status
from tests.harness import BIRDS, TRAINS, Offline, html

pytestmark = pytest.mark.one_database

SITE = "http://site.test/"


class Endless:
    """A web in which every URL answers."""

    def __init__(self, page):
        self.page = page

    def __contains__(self, url):
        return True

    def __getitem__(self, url):
        return self.page(url)


def crawl(web, store, **arguments):
    return Offline(web, store, **{"keywords": "bird,nest", "seeds": SITE, "strategy": "shark"} | arguments)


def prose(seed, words=120):
    random = Random(seed)
    return " ".join("".join(random.choices("abcdefgh", k=6)) for _ in range(words))


def exported(store):
    with store.read() as db:
        return sorted(page.row()["url"] for page in best_pages(db, include_irrelevant=True))


def month(url):
    number = int(found[1]) * 12 + int(found[2]) - 1 if (found := re.search(r"(\d+)-(\d+)", url)) else 2020 * 12
    links = [f"/events/{n // 12}-{n % 12 + 1:02}" for n in (number - 1, number + 1)]
    return html(f"Bird walks in {calendar.month_name[number % 12 + 1]} {number // 12}", BIRDS, *links)


def facets(url):
    chosen = dict(parse_qsl(urlsplit(url).query))
    links = [f"/shop?{urlencode(chosen | {name: value})}" for name in "abcdef" for value in "xyz"]
    return html("Bird boxes", f"{BIRDS} {' '.join(chosen.values())}", *links)


def session(url):
    return html("Birds", f"{BIRDS} {prose(1)}", f"/page?visit={Random(url).getrandbits(128):x}")


@pytest.mark.parametrize("page", [lambda url: html("Birds", BIRDS, "a/b/"), month, facets, session])
def test_a_trap_is_cut_off_even_when_it_looks_relevant(store, page):
    assert len(crawl(Endless(page), store, max_pages=300).run()) < 100
    with store.read() as db:
        found = read_status(db)
    assert any("trap" in reason for reason in found.skipped | found.links_not_queued)


def test_an_archive_by_date_is_no_trap(store):
    def day(url):
        number = int(url.rpartition("=")[2]) if "=" in url else 0
        return html(f"Notes {number}", prose(number), f"/notes?lang=en&day={number + 1}")

    assert len(crawl(Endless(day), store, max_pages=80).run()) == 80


def test_copies_are_stored_exported_once_and_earn_their_links_nothing(store):
    text = f"{BIRDS} {prose(1)}"
    web = {
        SITE: html("Herons", text, ("http://mirror.test/", "a bird nest"), ("/dull", "trains")),
        "http://mirror.test/": html(
            "Herons | Mirror", f"{text} Mirrored here.", ("/nest", "a bird nest"), ("/x", "trains")
        ),
        SITE + "dull": html("Trains", TRAINS),
        "http://mirror.test/nest": html("Nests", BIRDS),
    }
    fetched = crawl(web, store).run()
    assert sorted(fetched) == sorted(web) and fetched[-1] == "http://mirror.test/nest"
    assert exported(store) == sorted(web.keys() - {"http://mirror.test/"})


@pytest.mark.parametrize(("title", "price"), [("Box - blue", "$10"), ("Box - red", "$12")])
def test_a_template_with_another_title_or_offer_is_no_copy(store, title, price):
    web = {SITE: html("Box - red", f"{prose(1)} $10", "/b"), SITE + "b": html(title, f"{prose(1)} {price}", "/")}
    crawl(web, store).run()
    assert exported(store) == sorted(web)


def test_the_canonical_page_stands_for_its_variants(store):
    def page(text, canonical, *links):
        return html("Herons", text, *links).replace("<head>", f'<head><link rel="canonical" href="{canonical}">')

    web = {
        SITE: page(f"{prose(1)} {prose(2, 20)}", "/herons", "/herons", "/other"),
        SITE + "herons": page(prose(1), "/herons"),
    }
    web[SITE + "other"] = page(prose(3), "/herons")
    crawl(web, store).run()
    assert exported(store) == [SITE + "herons", SITE + "other"]


def test_failed_urls_can_be_tried_again(store):
    web = {SITE: html("Home", BIRDS, "/late")}
    crawl(web, store).run()
    web[SITE + "late"] = html("Late")
    assert crawl(web, store).run() == [] and crawl(web, store, retry_failed=True).run() == [SITE + "late"]


def test_a_stale_corner_does_not_close_a_site_that_one_script_serves(store):
    walls = {f"{SITE}forum.php?mod=post&fid={n}": html("Log in", "Please log in.") for n in range(40)}
    threads = {f"{SITE}forum.php?mod=view&tid={n}": html(f"Thread {n}", prose(n)) for n in range(5)}
    fetched = crawl(
        {SITE: html("Forum", BIRDS, *walls, *threads)} | walls | threads, store, strategy="breadth-first"
    ).run()
    assert threads.keys() <= set(fetched[:-5]) and set(fetched[-5:]) <= walls.keys()


def test_a_chain_of_sitemap_indexes_ends(store):
    def index(url):
        return f"<sitemapindex><sitemap><loc>{url}x</loc></sitemap><sitemap><loc>http://other.test/</loc></sitemap>"

    assert crawl(Endless(index), store).run() == [SITE, SITE + "x", SITE + "xx"]


def test_an_absurd_feed_address_is_passed_over(store):
    feed = f'<link rel=alternate type="application/rss+xml" href="http://{prose(1, 700).replace(" ", "")}.test/">'
    assert crawl({SITE: feed + html("Home", BIRDS)}, store).run() == [SITE]
