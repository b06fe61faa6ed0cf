"""Webs made for the purpose: what leads to the topic in them is known only from crawling."""

from collections import Counter
from itertools import count

import numpy as np
import pytest

from focused.crawling.topic_state import View
from focused.records.urls import fingerprint
from focused.store import Store
from tests.harness import BIRDS, TRAINS, Offline, html

SITE, FARM = "http://site.test/", "http://farm.test/"
_NUMBERS = count()


def page(text, *links):
    """No two pages are copies, and stop words keep one link's words out of the next one's surroundings."""
    own = " ".join(f"w{next(_NUMBERS)}x" for _ in range(12))
    apart = " and" * 40
    items = "".join(f'<li>{apart} <a href="{url}">{anchor}</a>{apart}</li>' for url, anchor in links)
    return html("A page", f"{text} {own}").replace("<ul>", f"<ul>{items}")


def crawl(pages, store=None, seeds=SITE, **arguments):
    return Offline(
        pages, store or Store.in_memory(), **{"keywords": "bird,nest", "seeds": seeds, "exclude": "ul"} | arguments
    )


def catalogue():
    """Links that differ in one word, which no page about birds has."""
    links = [(f"{SITE}item{n}", "ledger" if n % 4 else "gallery") for n in range(160)]
    return {SITE: page(TRAINS, *links)} | {url: page(BIRDS if word == "gallery" else TRAINS) for url, word in links}


def birds(pages, urls):
    return sum(BIRDS in pages[url] for url in urls)


def farm(size):
    """Its anchors promise birds, and its pages have only more links."""
    return {
        f"{FARM}{n}": page(TRAINS, *((f"{FARM}{(3 * n + k) % size}", "bird") for k in (1, 2, 3))) for n in range(size)
    }


def test_it_learns_which_links_pay():
    pages = catalogue()
    assert birds(pages, crawl(pages, max_pages=60).run()) >= 36  # of 40; chance finds 15


def test_what_was_learned_survives_a_restart(store):
    pages = catalogue()
    crawl(pages, store, max_pages=35).run()
    assert birds(pages, crawl(pages, store, max_pages=6).run()) == 6


def test_many_relevant_parents_count_for_more_than_one():
    seeds = [f"{SITE}seed{n}" for n in range(4)]
    pages = {seed: page(BIRDS, (f"{seed}-own", "more"), (f"{SITE}shared", "more")) for seed in seeds}
    pages |= {url: page(TRAINS) for url in [f"{SITE}shared", *(f"{seed}-own" for seed in seeds)]}
    assert crawl(pages, seeds=seeds).run()[4] == f"{SITE}shared"


def test_it_tunnels_through_off_topic_pages():
    pages = {SITE: page(BIRDS, (f"{SITE}0", "more")), f"{SITE}8": page(BIRDS)}
    pages |= {f"{SITE}{n}": page(TRAINS, (f"{SITE}{n + 1}", "more")) for n in range(8)}
    assert crawl(pages).run()[-1] == f"{SITE}8"


def test_it_pages_through_a_list_that_is_not_itself_on_the_topic():
    pages = {}
    for number in range(12):
        articles = [(f"{SITE}story/{number}-{n}", "story") for n in range(5)]
        noise = [(f"{SITE}tag/{number}-{n}", "tag") for n in range(20)]
        pages |= {url: page(BIRDS) for url, _ in articles} | {url: page(TRAINS) for url, _ in noise}
        pages[f"{SITE}list?page={number}"] = page(TRAINS, *articles, *noise, (f"{SITE}list?page={number + 1}", "next"))
    assert birds(pages, crawl(pages, seeds=f"{SITE}list?page=0", max_pages=120).run()) == 60  # among 312 pages


def test_a_link_farm_takes_little_of_the_budget():
    pages = farm(400) | {f"{SITE}{n}": page(BIRDS, (f"{SITE}{n + 1}", "on"), (f"{FARM}{n}", "bird")) for n in range(80)}
    assert birds(pages, crawl(pages, seeds=f"{SITE}0", max_pages=100).run()) >= 75


@pytest.mark.parametrize(("patience", "fetched"), [(20, range(20, 30)), (0, [60])])
def test_a_barren_host_is_given_up(patience, fetched):
    pages = farm(60) | {SITE: page(BIRDS, (f"{FARM}0", "bird"))}
    urls = crawl(pages, strategy_options={"patience": patience}).run()
    assert sum(url.startswith(FARM) for url in urls) in fetched


def test_no_host_is_given_up_before_the_topic_is_found():
    assert len(crawl(farm(60), seeds=f"{FARM}0", strategy_options={"patience": 20}).run()) == 60


@pytest.mark.parametrize(("arguments", "waits"), [({}, True), ({"focus": 0}, False)])
def test_a_much_worse_link_waits_for_a_resting_host(arguments, waits):
    good = [(f"{SITE}{n}", "bird nest") for n in range(60)]
    poor = [(f"http://other{n % 4}.test/{n}", "timetable") for n in range(80)]
    pages = {SITE: page(BIRDS, *good), FARM: page(TRAINS, *poor)}
    pages |= {url: page(BIRDS) for url, _ in good} | {url: page(TRAINS) for url, _ in poor}
    found = birds(pages, crawl(pages, seeds=[SITE, FARM], delay=1, max_pages=60, **arguments).run())
    assert found >= 45 if waits else found <= 20


def test_topics_share_the_budget_and_one_another_s_links():
    links = [(f"{SITE}bird{n}", "bird nest") for n in range(60)] + [(f"{SITE}train{n}", "railway") for n in range(60)]
    pages = {SITE: page(BIRDS, *links)} | {url: page(BIRDS if "bird" in url else TRAINS) for url, _ in links}
    pages[FARM] = page("Nothing leads on from here.")
    topics = [
        f'name="birds"\nkeywords=["bird","nest"]\nseeds=["{SITE}"]',
        f'name="trains"\nkeywords=["railway","locomotive"]\nseeds=["{FARM}"]',
    ]
    urls = Offline(pages, Store.in_memory(), topic=topics, max_pages=62).run()
    shares = Counter(url.removeprefix(SITE).rstrip("0123456789") for url in urls)
    assert len(set(urls)) == 62 and min(shares["bird"], shares["train"]) >= 28


def test_the_reasons_add_up_to_the_score(store):
    pages = catalogue()
    offline = crawl(pages, store, max_pages=30)
    waiting = next(url for url in pages.keys() - set(offline.run()) if BIRDS in pages[url])
    topic = offline.crawl.topics[0]
    with store.read() as db:
        rows = list(db.evidence.rows(topic.name, [fingerprint(waiting)]).values())
        candidate, view = topic.candidates(rows, [waiting], [1]), View(db, topic, 30)
        reasons = dict(topic.strategy.explain(candidate, view))
        assert np.isclose(sum(reasons.values()), topic.strategy.score(candidate, view)[0], atol=0.01)
    assert reasons["how links with these anchor words turned out"] > 0.05
