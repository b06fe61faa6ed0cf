import json
from dataclasses import asdict

import pytest

from focused.service.explain import Explainer
from tests.harness import BIRDS, TRAINS, Offline, html

A = "http://a.test"
PAGES = {
    f"{A}/": html("Home", TRAINS, (f"{A}/bird", "bird nest"), ("http://b.test/", "away"), f"{A}/photo.png"),
    f"{A}/bird": html("Bird nest", BIRDS, (f"{A}/egg", "bird plumage"), (f"{A}/x", "locomotive")),
}
TOPIC = {"keywords": "bird,nest,plumage", "seeds": f"{A}/", "allowed_domains": "a.test", "strategy": "shark"}


def explained(store, url, **arguments):
    Offline(PAGES, store, **TOPIC | arguments).run()
    with store.read() as db:
        return Explainer(db).explain(url)


def test_a_waiting_link_has_its_path_and_evidence(store):
    found = explained(store, f"{A}/egg?utm_source=mail", max_pages=2)
    assert (found.url, found.state, found.depth) == (f"{A}/egg", "queued", 2)
    assert [(hop.title, hop.anchor) for hop in found.path] == [("Home", "bird nest"), ("Bird nest", "bird plumage")]
    assert found.topics[0].link_score > 0 and found.topics[0].evidence
    json.dumps(asdict(found), allow_nan=False)
    with store.read() as db:
        assert [each.url for each in Explainer(db).queue_head(5)] == [f"{A}/egg", f"{A}/x"]


@pytest.mark.parametrize(
    ("url", "state", "reason"),
    [
        (f"{A}/egg", "failed", "HTTP 404"),
        ("http://b.test/", "not queued", "outside the allowed domains"),
        (f"{A}/photo.png", "not queued", "not a web page"),
        (f"{A}/other", "never seen", "no fetched page links to it"),
    ],
)
def test_the_reason_that_a_url_was_not_fetched(store, url, state, reason):
    found = explained(store, url)
    assert (found.state, found.reason) == (state, reason)


@pytest.mark.parametrize("limit", [{"min_link_score": 100}, {"max_pages_per_host": 1}])
def test_a_limit_that_holds_a_link_back_is_named(store, limit):
    assert next(iter(limit)) in explained(store, f"{A}/bird", **limit).topics[0].note


def test_the_command(store, focused, address):
    explained(store, f"{A}/")
    shown = focused("why", f"{A}/bird", "--store", address).ok().out
    assert 'by the link "bird nest"' in shown and "relevant, with a score" in shown
    assert "a seed" in focused("why", f"{A}/", "--store", address, "--json").ok().rows()[0]["topics"][0]["note"]
    focused("why", "mailto:me", "--store", address).refused("not an http")
