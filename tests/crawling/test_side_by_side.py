"""Two workers in one process, so that a test can choose the order of their commits."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event

import pytest
from sqlalchemy import select

from focused.crawling.commit.delivery import deliver
from focused.crawling.commit.letters import Proposal, link_letters
from focused.crawling.learning import review
from focused.crawling.steering import Verb
from focused.crawling.step import Step
from focused.records.entry import Entry
from focused.records.evidence import EvidenceRow
from focused.records.outcome import Outcome, Result
from focused.records.priority import UNEARNED
from focused.records.reasons import INTERRUPTED
from focused.search.index import Index
from focused.service.events import read_events
from focused.service.steering import SteeringCommand, is_applied, send, steer
from focused.store import Store, schema
from tests.harness import BIRDS, TRAINS, Offline, html

A, B = "http://a.test/", "http://b.test/"


@pytest.fixture
def team(postgres):
    """team(pages) gives the store, the worker that owns a.test and the one that owns b.test. Neither has fetched."""
    with ExitStack() as stack:
        address = postgres.new_database()
        stores = [stack.enter_context(Store.open(address, create=True)) for _ in range(3)]

        def start(pages):
            workers = [Offline(pages, store, keywords="bird,nest", seeds=[A, B]) for store in stores[:2]]
            for worker in workers * 2:
                poll(worker)
            workers.sort(key=lambda worker: min(worker.crawl._cluster.owned))
            for worker in workers:
                worker.now += 2
                worker.step()  # robots.txt
            return stores[2], *workers

        yield start


def poll(worker):
    worker.now += 1
    worker.crawl.maintain()


@contextmanager
def held_up(worker, monkeypatch):
    """The worker has written its next page, and does not commit until the block ends."""
    count = worker.crawl._transactions.count
    has_written, may_commit, add = Event(), Event(), count.add
    with ThreadPoolExecutor(1) as thread, monkeypatch.context() as patch:
        patch.setattr(count, "add", lambda step: (has_written.set(), may_commit.wait(30), add(step)))
        step = thread.submit(worker.step)
        assert has_written.wait(30)
        try:
            yield
            assert not step.done()
        finally:
            may_commit.set()
        step.result()


def test_a_commit_waits_for_no_other_and_readers_miss_neither(team, monkeypatch):
    store, first, second = team({A: html("Heron", BIRDS, B + "1"), B: html("Egret", f"An egret. {BIRDS}", A + "1")})
    index = Index(store)
    with held_up(first, monkeypatch):
        second.step()
        with store.read() as db:
            assert db.pages.count() == 1
        assert list(read_events(store)) == [] and index.searcher().num_docs == 0
    assert [event.url for event in read_events(store)] == [A, B] and index.searcher().num_docs == 2


@pytest.mark.parametrize(("strategy", "out"), [("shark", 4), ("breadth-first", 8)])
def test_workers_share_the_requests_out_only_if_an_answer_can_change_the_order(postgres, strategy, out):
    address, seeds = postgres.new_database(), [f"http://site{n}.test/" for n in range(40)]
    with Store.open(address, create=True) as one, Store.open(address) as other:
        workers = [Offline({}, store, keywords="bird", seeds=seeds, strategy=strategy) for store in (one, other)]
        for worker in workers * 3:
            poll(worker)
        for worker in workers:
            requests = list(iter(worker.crawl.next, None))
            worker.crawl.maintain()  # it reads the queues that it has found empty
            assert len(requests + list(iter(worker.crawl.next, None))) == out


def test_links_and_redirects_reach_the_hosts_owner_with_their_evidence(team):
    both = (B + "both", "bird nest")
    store, first, second = team({A: html("Heron", BIRDS, both, A + "moved"), B: html("Train", TRAINS, both)})
    first.step()
    second.step()
    while (entry := first.crawl.next()).url != A + "moved":
        first.crawl.record([first.outcome(entry)])
    first.crawl.record([Outcome(entry, Result.REDIRECTED, redirect=Entry.of(B + "new"))])
    with store.read() as db:
        assert db.queue.entry(Entry.of(B + "new").key) is None
    poll(second)
    with store.read() as db:
        (topic,), key = second.crawl.topics, Entry.of(both[0]).key
        evidence = topic.strategy.layout.unpack([db.evidence.rows(topic.name, [key])[key].data])
        assert (evidence["links"][0], evidence["relevant"][0]) == (2, 1)
        assert db.queue.entry(Entry.of(B + "new").key).is_waiting
        assert not db.connection.execute(select(schema.inbox)).all()


def test_the_next_run_finds_what_a_killed_crawl_left_in_the_inbox(team):
    pages = {A: html("Heron", BIRDS, B + "late"), B + "late": html("Egret", f"An egret. {BIRDS}")}
    store, first, _ = team(pages)
    first.step()
    with store.write() as db:
        for worker in db.workers.drop_expired():
            db.workers.remove(worker.id)
    assert B + "late" in Offline(pages, store, name="bird", strategy="best-first").run()


def test_in_a_large_store_verdicts_follow_a_label_part_by_part(store, address, monkeypatch):
    monkeypatch.setattr("focused.crawling.steering._MOST_PAGES_REVIEWED", 0)
    monkeypatch.setattr(review, "_VERDICTS_A_BATCH", 2)
    monkeypatch.setattr(review.renew, "__defaults__", (2,))
    pages = {f"{A}{n}": html(f"Bird {'abcdef'[n] * 5}", BIRDS) for n in range(6)}
    run = Offline(pages, store, keywords="bird,nest", seeds=list(pages))
    while run.step():
        pass
    send(store, [SteeringCommand(None, Verb.NO, url) for url in (f"{A}0", f"{A}5")])

    def verdicts():
        with store.read() as db:
            return [db.verdicts.get("bird", [key])[key].relevant for key in db.pages.latest(6)]

    before = verdicts()
    poll(run)
    assert verdicts()[2:] == before[2:] and not is_applied(store)
    with store.write() as db:  # as a kill leaves it
        db.runs.stop(db.runs.latest().id, INTERRUPTED, run.now)
        db.connection.execute(schema.workers.delete())
    assert steer(address, []) and is_applied(store)
    with store.read() as db:
        assert not db.verdicts.get("bird", [key := Entry.of(f"{A}5").key])[key].relevant


def test_a_worker_whose_lease_ran_out_unnoticed_goes_on(team):
    store, first, _ = team({A: html("Heron", BIRDS)})
    with store.write() as db:
        db.connection.execute(schema.workers.update().values(expires_at=0))
    first.step()
    with store.read() as db:
        assert db.pages.count() == 1 and "a.test" in db.workers.hosts_of(first.crawl._cluster.id)


def test_a_letter_keeps_its_bonus_under_a_strategy_without_evidence_and_yields_to_a_waiting_request(store):
    run = Offline({A: html("Heron", BIRDS, "/1")}, store, keywords="bird", seeds=A, strategy="breadth-first")
    run.step(), run.step()
    (topic,) = run.crawl.topics

    def post(request, bonus, insists=False):
        entry = Entry.of(A + "1", depth=1, request=request)
        row = EvidenceRow(entry.key, entry.host, 0.0, bonus, True, b"")
        with store.write() as db:
            deliver(Step(db, [topic], run.now, 1), link_letters("bird", [Proposal(entry, row, insists)]))
            return db.queue.entry(entry.key).request, db.evidence.rows("bird", [entry.key])[entry.key].bonus

    assert post("first", 2.0) == ("first", 2.0)
    assert post("second", UNEARNED) == ("first", 2.0)
    assert post("third", 3.0, insists=True) == ("third", 3.0)
