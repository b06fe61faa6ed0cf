import pytest

from focused.crawling.setup.definitions import stored_topics
from focused.demo.server import Answer
from focused.evaluation.archive import StoreArchive
from focused.evaluation.comparison import compare
from focused.evaluation.replay import replay
from focused.evaluation.trials import draw_trials
from focused.records.errors import FocusedError
from focused.records.urls import fingerprint
from focused.store import Store
from tests.harness import BIRDS, TRAINS, Offline, html


def two_paths(length=5):
    """From the start, one path of birds and one of trains. Each train has a siding."""
    pages = {"/": html("Start", TRAINS, "/train0", ("/bird0", "bird"))}
    for step in range(length):
        pages[f"/bird{step}"] = html(f"Page {step}", BIRDS, (f"/bird{step + 1}", "bird"))
        pages[f"/train{step}"] = html(f"Train {step}", TRAINS, f"/train{step + 1}", f"/siding{step}")
        pages[f"/siding{step}"] = html(f"Siding {step}", TRAINS)
    return pages


@pytest.fixture
def web(serve, crawl):
    web = serve(two_paths())
    web.pages["/moved"], web.pages["/bird2"] = web.pages["/bird2"], Answer(status=301, headers={"Location": "/moved"})
    crawl(web.url(), "--strategy", "breadth-first", "--classifier", "vector-space").ok()
    return web


def test_it_compares_strategies_without_the_network(web, focused, address, status, tmp_path):
    before, asked = status(), len(web.log)
    flags = ["--store", address, "--strategy", "Shark, breadth-first", "--rounds", 1, "--max-pages", 6]
    rows = focused("evaluate", *flags, "--json", "--plot", "curves.svg").ok().rows()
    assert (status(), len(web.log)) == (before, asked)
    found = {row["strategy"]: row for row in rows}
    assert found.keys() == {"shark", "breadth-first", "best-first"}
    shark = found["shark"]
    assert (shark["truth"], shark["relevant"], shark["stored"], shark["missing"]) == ("classifier", 5, 16, 0)
    assert (shark["recall"]["mean"], shark["harvest_rate"]["mean"]) == (3 / 5, 3 / 6)
    assert found["breadth-first"]["recall"]["mean"] == 0.4
    assert found["breadth-first"]["saved"] < found["best-first"]["saved"] == 0
    assert "breadth-first" in (tmp_path / "curves.svg").read_text()

    (tmp_path / "labels.csv").write_text(f"URL;Label\n{web.url('/bird2')};Yes\n{web.url('/siding4')};yes\n")
    table = focused("evaluate", *flags, "--labels", "labels.csv").ok().out
    assert "2 of 16 stored pages" in table and "Truth: the labels file" in table
    assert next(line for line in table.splitlines() if line.startswith("shark")).count("0.50 (0.50–0.50)") == 1
    focused("evaluate", *flags, "--plot", "curves.doc").refused("curves.doc", ".svg")


def test_a_replay_fetches_what_the_live_crawl_did(web, store):
    live = [fingerprint(web.url(path)) for path in web.paths() if isinstance(web.pages.get(path), str)]
    with store.read() as db:
        trial = draw_trials(db, stored_topics(db)[0], set(), "own", 1)[0]
        run = replay(StoreArchive(db), trial, 100)
    assert sorted(run.fetched) == sorted(live) and not run.missing


SITE = "http://site.test"


@pytest.fixture(scope="module")
def db():
    """A crawl that stopped early."""
    store, pages = Store.in_memory(), {SITE + path: page for path, page in two_paths().items()}
    topic = {"keywords": "bird,nest", "seeds": SITE, "strategy": "breadth-first", "classifier": "vector-space"}
    Offline(pages, store, max_pages=9, **topic).run()
    with store.read() as db:
        yield db


def test_shark_follows_the_anchors_without_waste_where_best_first_cannot(monkeypatch):
    # Otherwise a second fetch is out while the only good link is being read, and it can only be a poor one.
    monkeypatch.setattr("focused.crawling.learning.pacing._FIRST_WINDOW", 1)
    store, pages = Store.in_memory(), two_paths()
    for step in range(5):
        pages[f"/bird{step}"] = html(f"Page {step}", BIRDS, f"/siding{step}", (f"/bird{step + 1}", "bird"))
    topic = {"keywords": "bird,nest", "seeds": SITE, "strategy": "breadth-first", "classifier": "vector-space"}
    Offline({SITE + path: page for path, page in pages.items()}, store, **topic).run()
    with store.read() as db:
        shark, best_first = compare(db, stored_topics(db)[0], ["shark"], rounds=1, pages=6).standings
    assert (shark.strategy, shark.recall.mean, shark.harvest_rate.mean) == ("shark", 1, round(5 / 6, 4))
    assert best_first.saved == 0 < shark.saved


def test_it_counts_the_pages_that_the_store_lacks(db):
    standing = compare(db, stored_topics(db)[0], ["best-first"], rounds=1, pages=50).standings[0]
    assert (standing.fetched, standing.missing) == (9, 0.25)


@pytest.mark.parametrize(("start", "kinds"), [("near", {"bird"}), ("far", {"train"}), ("own", {"", "train"})])
def test_seed_sets(db, start, kinds):
    relevant = set(db.verdicts.best(["bird"]))
    trials = draw_trials(db, stored_topics(db)[0], relevant, start, 3)
    assert {seed.rpartition("/")[2].rstrip("0123456789") for trial in trials for seed in trial.topic.seeds} == kinds


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"strategies": ["sharks"]}, "unknown strategy 'sharks'"),
        ({"strategies": ["shark:delta=2"]}, "delta"),
        ({"strategies": ["shark,delta=0.2"]}, "NAME:OPTION=VALUE"),
        ({"strategies": ["shark"], "labels": {"http://elsewhere.test/": True}}, "match 0 of them"),
    ],
)
def test_mistakes(db, arguments, cause):
    with pytest.raises(FocusedError, match=cause):
        compare(db, stored_topics(db)[0], **arguments)
