"""Several processes on one PostgreSQL store."""

import signal
import time
from collections import Counter
from contextlib import closing
from threading import Event

import pytest
from sqlalchemy import select

from focused.store import Store, schema
from tests.harness import BIRDS, html, wait_until
from tools.cluster import Postgres

DELAY = 0.2


def linked_hosts(serve, size):
    webs = [serve() for _ in range(6)]
    urls = [webs[n % len(webs)].url(f"/{n}") for n in range(size)]
    for n in range(size):
        webs[n % len(webs)].pages[f"/{n}"] = html(f"Bird {n}", BIRDS, *urls[3 * n + 1 : 3 * n + 4], urls[n // 2])
    return webs, urls


def asked(webs):
    return Counter(web.url(path) for web in webs for path in web.paths())


def rows(address, table):
    with Store.open(address, create=True) as store, store.read() as db:
        return db.connection.execute(select(table)).all()


def start_workers(start, address, webs, count, *flags):
    """The seed answers only when all have joined."""
    have_joined, page = Event(), webs[0].pages["/0"]
    webs[0].pages["/0"] = lambda _: have_joined.wait() and page
    arguments = ["--keywords", "bird", "--seeds", webs[0].url("/0"), "--store", address, "--delay", DELAY, *flags]
    workers = [start("focused", "crawl", *arguments, "--set", f"USER_AGENT=focused/{n}") for n in range(count)]
    wait_until(lambda: len(rows(address, schema.workers)) == count)
    have_joined.set()
    return workers


def test_workers_share_the_hosts_and_the_budget(serve, start, postgres):
    address, (webs, _) = postgres.new_database(), linked_hosts(serve, 200)
    ended = [worker.wait().ok() for worker in start_workers(start, address, webs, 3, "--max-pages", 70)]
    assert set(asked(webs).values()) == {1} and len(asked(webs)) == len(rows(address, schema.pages)) == 70
    assert len({request.headers["user-agent"] for web in webs for _, request in web.log}) == 3
    assert min(gap for web in webs for gap in web.gaps()) >= DELAY
    assert len(rows(address, schema.runs)) == 1 and postgres.password not in "".join(each.err for each in ended)


def test_a_kill_a_freeze_and_a_database_restart_lose_nothing(serve, start, postgres):
    with closing(Postgres("fsync=off")) as server:
        address, (webs, urls) = server.new_database(), linked_hosts(serve, 150)
        killed, frozen, steady = start_workers(start, address, webs, 3, "--lease", 4, "--concurrency", 2)
        wait_until(lambda: len(asked(webs)) >= 20)
        killed.signal(signal.SIGKILL)
        frozen.signal(signal.SIGSTOP)
        wait_until(lambda: len(rows(address, schema.workers)) == 1)
        frozen.signal(signal.SIGCONT)
        wait_until(lambda: len(rows(address, schema.workers)) == 2)
        server.stop()
        time.sleep(1)
        server.start()
        ended = [frozen.wait().ok(), steady.wait().ok()]
        assert sorted(row.url for row in rows(address, schema.pages)) == sorted(urls)
    assert asked(webs).total() - len(urls) <= 8  # what two workers can have had in flight
    assert min(gap for web in webs for gap in web.gaps()) >= DELAY
    assert server.password not in "".join(each.err for each in ended)


def test_a_worker_with_another_topic_is_refused(serve, start, focused, postgres):
    address, (webs, _) = postgres.new_database(), linked_hosts(serve, 600)
    start_workers(start, address, webs, 1)
    focused("crawl", "--keywords", "train", "--seeds", webs[0].url("/0"), "--store", address).refused("other topics")
    focused("crawl", "--store", address, "--max-pages", 7).refused("--max-pages", "for all workers")


@pytest.mark.parametrize("wrong", ["wrong-secret", "wrong@secret"])
def test_a_wrong_password_is_not_shown(focused, postgres, wrong):
    done = focused("status", "--store", postgres.address().replace(postgres.password, wrong)).refused("store")
    assert "secret" not in done.err


def test_copy_there_and_back(serve, focused, postgres, tmp_path):
    (webs, urls), address = linked_hosts(serve, 30), postgres.new_database()
    focused("crawl", "--keywords", "bird", "--seeds", urls[0], "--store", "a", "--delay", 0, "--max-pages", 10).ok()
    focused("copy", "a", address).ok()
    focused("copy", address, "b").ok()
    for table in set(schema.metadata.sorted_tables) - {schema.meta}:
        assert set(rows(tmp_path / "a", table)) == set(rows(tmp_path / "b", table))
    focused("copy", "a", address).refused("not empty")
    focused("crawl", "--store", address, "--delay", 0).ok()
    assert asked(webs) == Counter(urls)
