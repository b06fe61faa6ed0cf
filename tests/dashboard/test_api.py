import json
import time
from contextlib import closing

import pytest

from focused.service.crawls import Crawls
from focused.service.errors import NameTaken
from focused.service.export import FORMATS
from focused.store import Store
from focused.topics.topic import Topic
from tests.harness import BIRDS, TRAINS, Offline, html, wait_until


def test_a_crawl_is_started_steered_stopped_and_resumed(dashboard, endless, serve):
    board, other = dashboard(), serve({"/": html("Elsewhere", BIRDS)})

    def wait_for(condition):
        wait_until(lambda: time.sleep(0.2) or condition(board.api("/候鸟")))

    new = {"name": "候鸟", "keywords": "bird，nest", "seeds": endless.url(), "delay": 0.3}
    assert board.api("", new, 201)["state"] == "starting"
    assert "already" in board.api("", new, 409)["detail"] and "already" in board.api("/候鸟/start", {}, 409)["detail"]
    wait_for(lambda crawl: crawl["fetched"] >= 2 and crawl["state"] == "running" and crawl["pages_per_second"])

    board.api("/候鸟/seeds", {"urls": [other.url()]})
    assert board.api("/候鸟/labels", {"url": endless.url(), "relevant": False}) == {"applied": False}
    wait_until(lambda: "/" in other.paths())
    wait_for(lambda _: endless.url() not in [row["url"] for row in board.api("/候鸟/pages?limit=200")])

    assert board.api("/候鸟/stop", {})["state"] == "stopping"
    wait_for(lambda crawl: crawl["stopped_because"] == "it was interrupted" and crawl["state"] == "stopped")
    before = board.api("/候鸟")["fetched"]
    board.api("/候鸟/start", {})
    wait_for(lambda crawl: crawl["fetched"] > before)
    assert min(endless.gaps()) >= 0.25, "a resumed crawl keeps its delay"

    board.api("/候鸟/blocks", {"domains": [endless.origin]})
    wait_for(lambda crawl: "blocked domain" in crawl["skipped"] | crawl["links_not_queued"])
    assert len(set(endless.paths())) == len(endless.paths())


def test_a_crawl_ends_with_its_dashboard(dashboard, endless, tmp_path):
    board = dashboard()
    board.api("", {"keywords": ["bird"], "seeds": [endless.url()], "delay": 0.2}, 201)
    wait_until(endless.paths)
    board.command.process.kill()
    with Store.open(tmp_path / "crawls" / "bird") as store:

        def stopped_because():
            with store.read() as db:
                return str(db.runs.latest().stopped_because)

        wait_until(lambda: time.sleep(0.1) or stopped_because() == "it was interrupted")


def test_a_crawl_that_fails_says_why(dashboard, serve):
    board = dashboard()
    board.api("", {"keywords": ["bird"], "seeds": [serve().url("/none")], "delay": 0}, 201)
    wait_until(lambda: time.sleep(0.2) or board.api("/bird")["state"] == "failed")
    assert board.api("/bird")["stopped_because"].startswith("no seed could be fetched: http")
    page = board.ask("/crawls/bird?lang=zh").read().decode()
    assert "种子网址均无法抓取：" in page and "：HTTP 404" in page
    assert "没有这个抓取任务" in board.ask("/crawls/none?lang=zh").read().decode()


def test_a_new_crawl_can_name_no_file_and_no_code(dashboard, tmp_path, serve):
    (secret := tmp_path / "secret.txt").write_text("bird")
    board, good = dashboard(), {"keywords": ["bird"], "seeds": [serve().url()]}
    for name in ("model", "dictionary", "ontology", "strategy", "classifier", "store", "spider", "topic"):
        assert name in board.api("", good | {name: str(secret)}, 422)["detail"]
    for name in ("seeds", "examples"):
        for value in (str(secret), [secret.as_uri()], ["../secret.txt"]):
            assert "not an http" in board.api("", good | {name: value}, 422)["detail"]
    assert "keywords" in board.api("", {"seeds": good["seeds"]}, 400)["detail"]
    assert "start from" in board.api("", {"keywords": "bird"}, 400)["detail"]
    assert not (tmp_path / "crawls").exists()


def test_watching_and_reading(dashboard, birds, hostile):
    board = dashboard()
    (crawl,) = board.api("")
    assert (crawl["state"], crawl["fetched"], crawl["relevant"]) == ("stopped", 4, 3)
    assert crawl["failures"] == {"HTTP 404": 1}
    assert board.api("/birds/harvest")[-1] == {"fetched": 4, "relevant": 3}
    hosts = board.api("/birds/hosts")
    assert [[each["host"] for each in hosts[side]] for side in ("best", "worst")] == [["a.test"], ["b.test"]]
    assert [(link["url"], link["found_on"]) for link in board.api("/birds/queue")] == [("http://b.test/later", "Train")]
    assert "plumage" in [word["name"] for word in board.api("/birds/words")]

    (hit,) = board.api("/birds/search?q=egrets")["hits"]
    page = board.api(f"/birds/pages/{hit['id']}")
    assert "white bird" in page["text"] and [each["change"] for each in page["history"]] == ["new"]
    assert [hop["title"] for hop in page["path"]] == ["Heron", hostile]
    newest = board.api("/birds/changes?limit=3")
    assert [row["title"] for row in board.api(f"/birds/changes?before={newest[-1]['sequence']}")] == ["Heron"]
    assert board.api("/birds/changes?change=gone") == []

    assert len(board.ask("/api/crawls/birds/export?all=true").read().splitlines()) == 4
    for name in FORMATS:
        response = board.ask(f"/api/crawls/birds/export?format={name}")
        assert f"birds.{name}" in response.headers["content-disposition"] and response.read()

    for path in ("/nothing", "/..", "/birds/pages/zz", f"/birds/pages/{'0' * 16}"):
        assert "no such" in board.api(path, status=404)["detail"]
    for path in ("/birds/export?format=../x", "/birds/hosts?topic=fish", "/birds/search?q=a&since=x"):
        assert board.api(path, status=400)["detail"]


def test_a_label_takes_effect_with_no_crawl_running(dashboard, birds):
    board = dashboard("--store", birds)
    assert "Train" in [row["title"] for row in board.api("/birds/review")]
    assert board.api("/birds/labels", {"url": "http://b.test/train", "relevant": True}) == {"applied": True}
    assert "Train" not in [row["title"] for row in board.api("/birds/review")]
    assert "Train" in [row["title"] for row in board.api("/birds/pages")]


def test_the_api_describes_itself_without_another_host(dashboard):
    board = dashboard()
    paths = json.load(board.ask("/openapi.json"))["paths"]
    assert {"/api/crawls", "/api/crawls/{crawl}/search", "/api/crawls/{crawl}/labels"} <= paths.keys()
    assert all(path.startswith("/api/") for path in paths)
    assert board.ask("/docs").status == board.ask("/redoc").status == 404


def test_serve_refuses_in_one_line(dashboard, focused):
    focused("serve", "--port", dashboard().origin.rpartition(":")[2]).refused("cannot listen", "--port")
    focused("serve", "--store", "nowhere").refused("no store")
    focused("serve", "--token", "abc").refused("at least 8")


def test_one_store_of_either_kind_takes_a_new_topic(dashboard, store, address, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    Offline({"http://a.test/": html("Heron", BIRDS)}, store, now=1.7e9, keywords="bird", seeds="http://a.test/").run()
    board, web = dashboard("--store", address), serve({"/": html("Night train", TRAINS)})
    board.api("", {"keywords": ["train", "railway"], "seeds": [web.url()]}, 201)
    wait_until(lambda: time.sleep(0.2) or not board.api("/store")["can_stop"])
    for topic, title in (("bird", "Heron"), ("train", "Night train")):
        (row,) = board.api(f"/store/pages?topic={topic}")
        assert row["title"] == title
    for path in ("", "/search", "/review", "/changes", "/export", f"/pages/{row['id']}"):
        assert board.ask(f"/crawls/store{path}?topic=train").status == 200
    assert [hit["title"] for hit in board.api("/store/search?q=locomotive")["hits"]] == ["Night train"]


def test_a_topic_from_a_file_is_not_replaced_and_a_renamed_crawl_is_still_found(birds, focused, tmp_path):
    (tmp_path / "owls.toml").write_text('name = "owls"\nkeywords = ["owl"]\nseeds = ["http://a.test/"]\nmax_depth = 2')
    with Store.open(birds.with_name("owls"), create=True) as store:
        Offline({}, store, topic=str(tmp_path / "owls.toml"))
    with closing(Crawls(birds.parent)) as crawls:
        with pytest.raises(NameTaken):
            crawls.create(Topic(name="owls", keywords=["owl"], seeds=["http://b.test/"]), {})
        crawls.get("birds").rename("候鸟")
    birds.rename(birds.with_name("first"))
    with closing(Crawls(birds.parent)) as crawls:
        assert crawls.find("birds").name == crawls.find("候鸟").name == "first"
    focused("copy", birds.with_name("first"), tmp_path / "copy").ok()
    with Store.open(tmp_path / "copy") as store, store.read() as db:
        assert db.topics.title() == "候鸟"
