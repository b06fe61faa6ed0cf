import json

from focused.evaluation.archive import StoreArchive
from focused.evaluation.replay import Replay, Trial
from focused.records.urls import fingerprint
from focused.service.search import PageSearch
from focused.topics.topic import Topic
from tests.harness import Offline
from tests.sites import ABOUT, STANDARD, notice, paragraphs, sentence, site

ORIGIN = "http://a.test"
TOPIC = {"keywords": "信号量", "seeds": f"{ORIGIN}/"}
LATER = 1_900_000_000.0


def texts(store):
    with store.read() as db:
        return {each.url: each.page().text for batch in db.pages.batches() for each in batch if each.is_listed}


def exported(focused, address, tmp_path):
    focused("export", "--store", address, "--all", "--output", tmp_path / "all.jsonl").ok()
    rows = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    return [row for row in rows if "/n/" in row["url"]]


def test_a_site_wide_sidebar_is_not_searched_judged_or_exported(serve, focused, address, tmp_path):
    pages = [notice(n) for n in range(30)]
    pages[7] = notice(7, paragraphs("信号量是一种用于线程同步的计数器。等待操作使信号量减一，释放操作使信号量加一。"))
    web = serve(site(pages))
    focused("crawl", "--keywords", "信号量", "--seeds", web.url(), "--store", address, "--delay", 0).ok()
    hits = focused("search", "信号量", "--store", address, "--json").ok().rows()
    assert [hit["url"] for hit in hits] == [web.url("/n/7.html")]
    rows = exported(focused, address, tmp_path)
    assert len(rows) == 30 and not any("志愿者" in row["text"] + row["markdown"] for row in rows)
    assert [row["url"] for row in rows if row["relevant"]] == [web.url("/n/7.html")]
    (seen,) = focused("inspect", web.url("/n/3.html"), "--store", address, "--json").ok().rows()
    assert sentence(3) in seen["text"] and "志愿者" not in seen["text"]


def test_short_notices_under_one_large_menu_are_so_many_pages(serve, crawl, focused, address, tmp_path):
    menu = "".join(f"<p><a href='/'>Department {n}</a> {sentence(n + 5000, 6)}</p>" for n in range(60))
    bodies = [paragraphs(sentence(n), STANDARD) for n in range(200)]
    pages = [notice(n, body, menu=f"<div>{menu}</div>", title="City Office") for n, body in enumerate(bodies)]
    web = serve(site(pages))
    crawl(web.url()).ok()
    found = {row["url"]: row["text"].removeprefix("City Office\n") for row in exported(focused, address, tmp_path)}
    assert found == {web.url(f"/n/{n}.html"): f"{sentence(n)}\n{STANDARD}" for n in range(200)}


def test_earlier_pages_follow_in_a_later_run_and_so_does_the_index(store):
    pages, search = site([notice(n) for n in range(8)], ORIGIN), PageSearch(store)
    Offline(pages, store, max_pages=3, **TOPIC).run()
    assert len(search.search("志愿者").hits) == 2
    Offline(pages, store, **TOPIC).run()
    assert search.search("志愿者").hits == []
    with store.read() as db:
        assert db.verdicts.count_relevant([each.name for each in db.topics.all()]) == 0
        assert len(db.changes.log()) == 9


def test_an_example_loses_the_sidebar(store):
    Offline(site([notice(n) for n in range(8)], ORIGIN), store, examples=f"{ORIGIN}/n/0.html", **TOPIC).run()
    with store.read() as db:
        (example,) = db.topics.examples(db.topics.all()[0].name)
    assert sentence(0) in example.text and ABOUT[0] not in example.text


def test_a_box_of_rotating_links_is_no_change_but_an_edit_is(store):
    def pages(day, edited=None):
        links = "".join(f"<p><a href='/n/{n}.html'>{sentence(100 * day + n + 500, 9)}</a></p>" for n in range(4))
        bodies = {edited: paragraphs(sentence(77))}
        return site([notice(n, bodies.get(n), after=f"<div class='c'>{links}</div>") for n in range(8)], ORIGIN)

    Offline(pages(0), store, **TOPIC).run()
    Offline(pages(1, edited=2), store, now=LATER, refresh="all").run()
    with store.read() as db:
        assert [each.key for each in db.changes.log(change="changed")] == [fingerprint(f"{ORIGIN}/n/2.html")]


def test_it_is_built_again_when_the_bodies_are_read_again(store):
    pages = site([notice(n) for n in range(8)], ORIGIN)
    Offline(pages, store, **TOPIC).run()
    before = texts(store)
    assert Offline(pages, store, exclude=["aside"], **TOPIC).run() == []
    assert texts(store) == before and not any(ABOUT[0] in text for text in before.values())


def test_a_replay_learns_it_anew(store):
    Offline(site([notice(n) for n in range(8)], ORIGIN), store, **TOPIC).run()
    trial = Trial(Topic(keywords=["信号量"], seeds=[f"{ORIGIN}/"]))
    for budget, with_sidebar in ((3, 2), (9, 0)):
        with store.read() as db, trial.new_store() as replayed:
            Replay(StoreArchive(db), replayed, budget).run()
            assert sum(ABOUT[0] in text for text in texts(replayed).values()) == with_sidebar
