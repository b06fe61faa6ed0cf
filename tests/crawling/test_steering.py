import pytest

import focused as api
from focused.crawling import steering
from focused.crawling.steering import Verb
from focused.service.explain import Explainer
from focused.service.steering import steer
from focused.store.topics import SteeringCommand
from tests.harness import BIRDS, TRAINS, Offline, html

A = "http://a.test"
PAGES = {
    f"{A}/": html("Bird nest", BIRDS, (f"{A}/train", "bird nest plumage"), f"{A}/later"),
    f"{A}/train": html("Locomotive", TRAINS, (f"{A}/depot", "locomotive railway")),
    f"{A}/later": html("Railway", TRAINS),
}
TOPIC = {"keywords": "bird,nest,plumage", "seeds": f"{A}/"}


def relevant(address):
    with api.open_store(address) as reader:
        return {row["url"].removeprefix(A) for row in reader.pages()}


def link_score(store, path):
    with store.read() as db:
        return Explainer(db).explain(A + path).topics[0].link_score


def test_verdicts_and_the_queue_follow_a_label_at_once(store, address, focused):
    Offline(PAGES, store, max_pages=2, **TOPIC).run()
    before = link_score(store, "/depot")
    assert "Relevant pages: 2, from 1" in focused("label", f"{A}/train", "YES", "--store", address).ok().err
    assert relevant(address) == {"/", "/train"}
    assert link_score(store, "/depot") > before


@pytest.mark.parametrize("most_reviewed", [0, 1000])
def test_the_later_label_wins_however_the_url_is_spelled(store, address, monkeypatch, most_reviewed):
    monkeypatch.setattr(steering, "_MOST_PAGES_REVIEWED", most_reviewed)
    Offline(PAGES, store, max_pages=2, **TOPIC).run()
    assert steer(address, [SteeringCommand(None, Verb.YES, f"{A}/train?utm_source=z")])
    assert "/train" in relevant(address)
    assert steer(address, [SteeringCommand(None, Verb.NO, f"{A}/train")])
    assert relevant(address) == {"/"}


def test_a_running_crawl_fetches_a_labelled_page_next(store, address):
    store.claim()
    running = Offline(PAGES, store, **TOPIC)
    while not running.fetched:
        running.step()
    assert not steer(address, [SteeringCommand(None, Verb.YES, f"{A}/later")])
    running.now += 5
    running.crawl.maintain()
    assert running.run()[:2] == [f"{A}/", f"{A}/later"]
    assert "/later" in relevant(address)


def test_labels_from_a_file(store, address, focused, tmp_path):
    Offline(PAGES, store, max_pages=2, **TOPIC).run()
    (tmp_path / "l.csv").write_text(f"url;label\n{A}/;no\n{A}/later;yes\n")
    assert "first in the queue: 1" in focused("label", "l.csv", "--store", address).ok().err
    assert Offline(PAGES, store, max_pages=1).run() == [f"{A}/later"]
    assert "/later" in relevant(address) and "/" not in relevant(address)
    focused("label", f"{A}/", "--store", address).refused("yes or no")
    focused("label", f"{A}/", "perhaps", "--store", address).refused("perhaps")


def test_a_labelled_page_is_learned_from_once_it_is_fetched(store, address):
    Offline(PAGES, store, max_pages=2, **TOPIC).run()
    steer(address, [SteeringCommand(None, Verb.YES, f"{A}/later")])
    running = Offline(PAGES, store)
    while not running.fetched:
        running.step()
    assert "/train" in relevant(address)
