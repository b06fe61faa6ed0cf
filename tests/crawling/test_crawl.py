import tracemalloc
from random import Random

import pytest

from focused.crawling.steering import Verb
from focused.records.urls import fingerprint
from focused.store.topics import SteeringCommand
from tests.harness import BIRDS, TRAINS, Offline, html

SITE = "http://site.test/"
WEB = {SITE: html("Home", "Welcome.", ("bird0", "a bird"), ("train0", "a train"))}
for n in range(20):
    WEB[f"{SITE}bird{n}"] = html(f"Bird {n}", BIRDS, (f"bird{n + 1}", "a bird"))
    WEB[f"{SITE}train{n}"] = html(f"Train {n}", TRAINS, (f"train{n + 1}", "a train"))


def crawl(store, web=WEB, **arguments):
    return Offline(web, store, **{"keywords": "bird,nest", "seeds": SITE, "strategy": "shark"} | arguments)


def relevant(store, topic):
    with store.read() as db:
        return {page.url.removeprefix(SITE) for page in db.pages.get_many(db.verdicts.best([topic])).values()} - {""}


def test_the_same_crawl_again_continues(store):
    first, second = crawl(store, max_pages=5).run(), crawl(store).run()
    assert len(first) == 5 and sorted(first + second) == sorted(WEB)
    assert relevant(store, "bird") == {f"bird{n}" for n in range(20)}


def test_a_new_topic_judges_stored_pages_and_follows_their_links(store):
    crawl(store, max_pages=10, strategy="breadth-first").run()
    before = crawl(store, name="train", keywords="train,railway", max_pages=3)
    assert "train1" in relevant(store, "train")
    assert all("train" in url for url in before.run())


def test_widening_the_scope_queues_links_without_refetching(store):
    assert len(crawl(store, max_depth=1).run()) == 3
    assert sorted(crawl(store, max_depth=2).run()) == [f"{SITE}bird1", f"{SITE}train1"]


def test_narrowing_the_scope_takes_links_out_of_the_queue(store):
    crawl(store, max_pages=1).run()
    assert all("bird" in url for url in crawl(store, blocked_urls="train").run())


def test_examples_come_first_and_once_and_define_the_topic(store):
    arguments = {"keywords": None, "name": "rail", "examples": f"{SITE}train7", "max_pages": 4}
    assert crawl(store, **arguments).run()[0] == f"{SITE}train7"
    assert f"{SITE}train7" not in crawl(store, **arguments).run()
    assert len(found := relevant(store, "rail")) > 3 and all("train" in name for name in found)


def test_the_store_keeps_an_example_file(store, tmp_path):
    (file := tmp_path / "train.txt").write_text(TRAINS)
    crawl(store, keywords=None, examples=str(file), max_pages=1).run()
    file.unlink()
    Offline(WEB, store).run()
    assert len(relevant(store, "train")) == 20


@pytest.mark.parametrize(
    ("limit", "pages", "reason"),
    [
        ({"max_relevant": 3}, 3, "3 relevant"),
        ({"max_time": 6, "delay": 1}, 4, "6 seconds"),  # robots.txt and sitemap.xml take a turn each
        ({"max_pages_per_host": 6}, 6, "no link"),
    ],
)
def test_limits(store, limit, pages, reason):
    run = crawl(store, seeds=f"{SITE}bird0", **limit)
    pages -= store.is_shared and "max_time" in limit  # a worker waits one delay after it claims a host
    assert len(run.run()) == pages and reason in str(run.crawl.stop_reason())


def test_with_no_limit_it_stops_when_relevant_pages_stop_coming(store):
    web = {f"{SITE}{n}": html(f"Train {n}", TRAINS, str(n + 1)) for n in range(600)}
    run = crawl(store, web, seeds=f"{SITE}0")
    assert len(run.run()) == 500 and "relevant" in str(run.crawl.stop_reason())


def test_a_running_crawl_takes_up_labels_and_seeds(store):
    run = crawl(store, WEB | {"http://other.test/": html("Other")}, delay=1)
    for _ in range(4):
        run.step()
    with store.write() as db:
        db.topics.send(SteeringCommand(None, Verb.NO, f"{SITE}bird0"))
        db.topics.send(SteeringCommand("bird", Verb.SEED, "http://other.test/"))
    assert "http://other.test/" in run.run()
    assert "bird0" not in relevant(store, "bird")


def test_pages_are_read_by_url_or_in_order_with_their_links(store):
    fetched = crawl(store, max_pages=4).run()
    with store.read() as db:
        home = db.pages.get(fingerprint(SITE))
        assert [page.url for batch in db.pages.batches() for page in batch] == fetched
        assert dict(db.pages.graph())[home.key].tolist() == [link.key for link in home.page().links]
    assert home.download().body == WEB[SITE].encode()
    assert [link.anchor for link in home.page().links] == ["a bird", "a train"]


def test_a_batch_of_pages_holds_no_bodies(store):
    noise = Random(0).randbytes(200_000).hex()
    pages = {f"{SITE}{n}": html(f"Bird {n}", f"{BIRDS} {n}<!--{noise}-->") for n in range(5)}
    Offline(pages, store, keywords="bird", seeds=",".join(pages)).run()
    with store.read() as db:
        tracemalloc.start()
        (batch,) = db.pages.batches()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert held < len(noise) and {page.url: page.download().body.decode() for page in batch} == pages
