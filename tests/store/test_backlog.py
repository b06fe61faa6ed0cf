"""No caller can tell whether a link is in the backlog. So each test compares with a store that has none."""

from contextlib import ExitStack
from random import Random

import pytest
from sqlalchemy import func, select

from focused.records.entry import Entry
from focused.records.evidence import EvidenceRow
from focused.service.explain import Explainer
from focused.service.status import read_status
from focused.service.steering import block_commands, send
from focused.store import Store, backlog, backlog_index, schema
from focused.store.copying import copy_store
from focused.store.traps import TrapQueries
from tests.harness import BIRDS, TRAINS, Offline, html

URLS = [f"http://host{n % 7}.test/{n}" for n in range(400)]


def web():
    random, words, pages = Random(1), f"{BIRDS} {TRAINS}".split(), {}
    for url in URLS:
        links = [(each, " ".join(random.sample(words, 4))) for each in random.sample(URLS, 6)]
        pages[url] = html(url, f"{random.choice([BIRDS, TRAINS])} {' '.join(random.choices(words, k=30))}", *links)
    return pages


WEB = web()


@pytest.fixture
def both(tmp_path, monkeypatch):
    """Calls a function with each store, and returns its result if that is the same."""
    monkeypatch.setattr(backlog, "_SAMPLE", 1)
    monkeypatch.setattr(backlog, "_BATCH", 25)
    monkeypatch.setattr(backlog_index, "_MOST_UNSORTED", 20)
    with ExitStack() as stack:

        def call(function):
            results = []
            for name, least in (("plain", 10**15), ("backlogged", 1)):
                monkeypatch.setattr(backlog, "LEAST_QUEUE", least)
                with Store.open(tmp_path / name, create=True) as store:
                    store.claim()
                    results.append(function(store))
            assert results[0] == results[1]
            return results[0]

        call.store = stack.enter_context(Store.open(tmp_path / "backlogged", create=True))
        yield call


def crawl(store, **arguments):
    return Offline(WEB, store, **{"keywords": "bird,nest", "seeds": URLS[0]} | arguments).run()


def backlogged(store):
    with store.read() as db:
        return db.connection.scalar(select(func.count()).select_from(schema.backlog))


def queue_of(store):
    with store.read() as db:
        found = {"all": read_status(db).queued}
        for name in db.topics.names(None):
            rows = sorted(each for batch in db.evidence.waiting(name) for each in zip(*batch[:3], strict=True))
            rounded = [(row._replace(score=round(row.score, 5)), *rest) for row, *rest in rows]
            found[name] = rounded, read_status(db, name).queued, db.evidence.best_by_host(name).keys()
        return found


@pytest.mark.parametrize("strategy", ["learning", "shark"])
def test_a_crawl_goes_the_same_way_and_continues_to_the_end(both, strategy):
    first = both(lambda store: crawl(store, strategy=strategy, max_pages=60))
    assert backlogged(both.store) > 50 and len(both(queue_of)["bird"][0]) > 100
    rest = both(lambda store: sorted(crawl(store, strategy=strategy, exhaustive=True)))
    assert len(set(first + rest)) == len(first + rest) > 390 and backlogged(both.store) == 0


def test_two_topics_share_a_link_and_an_edit_of_one_leaves_the_other_its_own(both):
    both(lambda store: crawl(store, max_pages=10))
    both(lambda store: crawl(store, name="train", keywords="train,railway", max_pages=30))
    before = both(queue_of)
    assert backlogged(both.store) > before["all"] / 2 and before["all"] == before["bird"][1] == before["train"][1]
    both(lambda store: crawl(store, name="bird", keywords="bird,wing", max_pages=1))
    assert len(both(queue_of)["train"][0]) >= len(before["train"][0]) - 1


def test_users_see_its_links(both):
    both(lambda store: crawl(store, max_pages=30))

    def ask(store):
        with store.read() as db:
            why, sample = Explainer(db, "bird"), db.evidence.sample("bird", 1000)
            head = [each.url for each in why.queue_head(20)]
            of_host = sorted(each.url for each in TrapQueries(db.connection).waiting_links("host3.test"))
            return head, of_host, sorted(sample[0].urls), sample[1], [why.explain(url).state for url in URLS[:80]]

    head, of_host, everything, share, states = both(ask)
    assert len(head) == 20 and set(of_host) < set(everything) and share == 1 and states.count("queued") > 10
    with both.store.read() as db:
        batch, share = db.evidence.sample("bird", 40)
    assert 25 < len(batch.rows) < 55 and share == pytest.approx(40 / len(everything), rel=0.3)


def test_a_block_reaches_its_links(both):
    both(lambda store: crawl(store, max_pages=30))

    def block(store):
        send(store, block_commands(["host3.test"]))
        return crawl(store, max_pages=1)

    both(block)
    assert not any("host3" in url for _, url, _ in both(queue_of)["bird"][0])


def test_a_copy_has_its_links(both, store):
    both(lambda store: crawl(store, max_pages=30))
    copy_store(both.store, store)
    assert queue_of(store) == queue_of(both.store) and bool(backlogged(store)) != store.is_shared


def test_what_is_rolled_back_leaves_the_index(tmp_path):
    entry = Entry.of(URLS[0])
    with Store.open(tmp_path, create=True) as store:
        store.claim()
        with store.write() as db:
            db.backlog.add("bird", [(entry, EvidenceRow(entry.key, entry.host, 0.5, 0.0, True, b""))])
        with pytest.raises(KeyError), store.write() as db:
            db.evidence.set_waiting(["bird"], [entry.key], False)
            raise KeyError
        with store.read(by_index=True) as db:
            assert db.evidence.best_of_host("bird", entry.host, "topic", 5) == [((0, 0.5), entry)]


def test_keys_that_share_their_high_half_are_told_apart(tmp_path):
    keys = [-(2**63), -1, 0, 1, 2**32 - 1, 2**63 - 1]
    with Store.open(tmp_path, create=True) as store:
        with store.write() as db:
            db.backlog.add("bird", [(Entry(k, f"/{k}", "a"), EvidenceRow(k, "a", 0.5, 0.0, True, b"")) for k in keys])
        with store.write() as db:
            assert [list(db.queue.entries([key])) for key in keys] == [[key] for key in keys]
            assert not db.queue.entries([2, -2])
            db.backlog.promote([0])
            assert db.backlog.count() == 5 and db.evidence.count_waiting("bird") == 6
