"""A store that is locked, full, or on a database that cannot hold it."""

import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import pytest

from focused import open_store
from focused.records.errors import FocusedError
from focused.store import Store, waiting
from tests.harness import BIRDS, TRAINS, Offline, html, wait_until

SITE = "http://site.test/"


@pytest.fixture
def rival(tmp_path):
    """Another program's connection to the store `locked`."""
    Store.open(tmp_path / "locked", create=True).close()
    with closing(sqlite3.connect(tmp_path / "locked/store.sqlite", 30, check_same_thread=False)) as connection:
        yield connection


@pytest.fixture
def locked_crawl(serve, start, rival):
    """It is waiting, with a page that it cannot commit."""
    web = serve({"/": html("Home", BIRDS, "/a"), "/b": html("B", BIRDS)})
    web.pages["/a"] = lambda _: rival.execute("BEGIN IMMEDIATE") and html("A", BIRDS, "/b")
    command = start("focused", "crawl", "--keywords", "bird", "--seeds", web.url(), "--store", "locked", "--delay", 0)
    wait_until(lambda: "another process has locked it" in command._read("err"))
    return command


def test_a_crawl_waits_for_the_write_lock(locked_crawl, rival, tmp_path):
    rival.rollback()
    locked_crawl.wait().ok()
    with open_store(tmp_path / "locked") as store:
        assert store.status()["fetched"] == 3


def test_ctrl_c_ends_the_wait_for_the_lock(locked_crawl):
    locked_crawl.signal(signal.SIGINT)
    done = locked_crawl.wait(30)
    assert "stopped waiting for the store" in done.err and "Traceback" not in done.err


def test_a_crawls_wait_for_the_lock_has_no_limit(rival, tmp_path, monkeypatch):
    hours = count(0, 3600)
    clock = SimpleNamespace(monotonic=lambda: next(hours), sleep=lambda _: rival.rollback())
    monkeypatch.setattr(waiting, "time", clock)

    def write():
        with store.write() as db:
            return db.pages.count()

    with Store.open(tmp_path / "locked") as store, ThreadPoolExecutor(1) as thread:
        rival.execute("BEGIN IMMEDIATE")
        with pytest.raises(FocusedError, match="locked"):  # a request to the dashboard gets its answer
            thread.submit(write).result()
        store.is_wanted = lambda: True
        assert thread.submit(write).result() == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs a tmpfs of its own")
def test_prune_frees_space_on_a_full_disk(tmp_path):
    web = {f"{SITE}{n}": html(f"Train {n}", TRAINS) + f"<!--{os.urandom(100_000).hex()}-->" for n in range(40)}
    web[SITE] = html("Home", BIRDS, *web)
    with Store.open(tmp_path / "store", create=True) as store:
        store.claim()
        Offline(web, store, keywords="bird", seeds=SITE, strategy="breadth-first", page_types="list").run()
    script = """
        mkdir disk && mount -t tmpfs -o size=8m tmpfs disk && cp -a store disk || exit
        head -c 8M /dev/zero > disk/filler && exit 1
        "$0" -m focused prune --store disk/store && cp -a disk/store pruned && df -k --output=avail disk
    """
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, sys.executable]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Dropped 40 bodies" in done.stderr, done.stderr
    assert int(done.stdout.split()[-1]) > 3000
    with open_store(tmp_path / "pruned") as store:
        assert store.body(SITE) == web[SITE].encode() and TRAINS in store.page(f"{SITE}7")["text"]


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(FocusedError, match=r"SQLite 3\.34\.1.*3\.35 or later"):
        Store.open(tmp_path / "new", create=True)
    assert not (tmp_path / "new").exists()


def test_a_database_that_is_not_in_utf8_is_named(postgres, focused, serve):
    postgres._execute("CREATE DATABASE ascii ENCODING SQL_ASCII TEMPLATE template0")
    topic = ["--keywords", "候鸟", "--seeds", serve().url()]
    focused("crawl", *topic, "--store", postgres.address("ascii")).refused("SQL_ASCII", "createdb")
