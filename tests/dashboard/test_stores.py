"""The dashboard on each database, with two topics, subdomains, TLS and shops."""

from contextlib import closing

import pytest
import trustme

from focused.dashboard.formulas import formula
from focused.demo.shops import DemoShops
from tests.harness import BIRDS, TRAINS, Offline, html, wait_until
from tests.scrapy_ext.test_protocol import over_tls


def name_of(board):
    return board.api("")[0]["name"]


def test_blocks_and_verdicts_with_two_topics(dashboard, store, address):
    links = [
        f"http://{place}" for place in ("x.a.test/", "y.x.a.test/1", "a.test/ads/1", "a.test/adsense", "ax.a.test/")
    ]
    pages = {
        "http://a.test/": html("Heron", f"{BIRDS} 候鸟保护", *links),
        "http://b.test/": html("Train", f"{TRAINS} 湿地公园", *links),
    }
    Offline(pages, store, name="birds", keywords="bird,nest", seeds=list(pages), max_pages=2).run()
    Offline(pages, store, name="trains", keywords="train,railway", seeds=list(pages), max_depth=0).run()
    board = dashboard("--store", address)
    crawl = f"/{name_of(board)}"

    def waiting():
        return sorted(each["url"] for each in board.api(f"{crawl}/queue?limit=20") if each["url"] in links)

    board.api(f"{crawl}/blocks?topic=trains", {"domains": "x.a.test, http://a.test/ads/"})
    assert waiting() == sorted(links[3:])
    board.api(f"{crawl}/blocks/lift", {"domains": ["x.a.test", "a.test/ads/"]})
    assert waiting() == sorted(links)

    assert board.api(f"{crawl}/search?q=候鸟保护 OR 湿地公园")["count"] == 2
    for topic, verdict in (("birds", "On topic"), ("trains", "Off topic")):
        assert verdict in board.ask(f"/crawls{crawl}/search?q=候鸟&topic={topic}").read().decode()
    board.api(f"{crawl}/labels", {"url": "http://b.test/", "relevant": True})
    assert [each["title"] for each in board.api(f"{crawl}/pages")] == ["Heron", "Train"]
    for tab in ("", "/review", "/answers", "/changes", "/export", "/topic"):
        assert board.ask(f"/crawls{crawl}{tab}").status == 200


def test_an_https_seed_an_edit_while_it_runs_and_a_refresh(dashboard, endless, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    seed, board = over_tls(endless, authority.issue_cert("127.0.0.1")), dashboard()
    board.api("", {"keywords": "bird", "seeds": [seed], "delay": 0.3, "max_pages": 8}, 201)
    wait_until(lambda: board.api("/bird")["relevant"])
    board.api("/bird/topic", {"keywords": "locomotive"})
    wait_until(lambda: board.api("/bird")["state"] == "stopped")
    assert board.api("/bird")["fetched"] == 8 and board.api("/bird/topic")["keywords"] == ["locomotive"]
    endless.log.clear()
    assert board.api("/bird/refresh", {})["mode"] == "refresh"
    wait_until(lambda: "revisited" in (board.api("/bird")["stopped_because"] or ""))
    assert len(endless.log) >= 8


def test_a_crawl_of_shops_is_started_and_resumed(dashboard):
    board = dashboard()
    with closing(DemoShops()) as shops:
        new = {"spider": "deals", "keywords": "headphones", "seeds": [shops.sites[0].origin], "delay": 0}
        board.api("", new | {"max_pages": 2}, 201)
        wait_until(lambda: board.api("/headphones")["state"] == "stopped")
        board.api("/headphones/start", {"max_pages": 8})
        wait_until(lambda: board.api("/headphones")["state"] == "stopped")
    assert board.api("/headphones")["topics"] == ["headphones"] and board.api("/headphones/deals")
    assert b"/crawls/headphones/deals" in board.ask("/crawls/headphones").read()


@pytest.mark.parametrize(
    "tex", [r"\href{javascript:go()}{x}", r"\text{<img src=x>}", r"\def\a{\a}\a <img>", r"\style{color:red}{x}", "{{^"]
)
def test_a_formula_stays_text(tex):
    assert not any(each in formula(tex, True) for each in ("<img", " href=", " style="))
