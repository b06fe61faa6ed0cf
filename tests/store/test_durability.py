import os
import resource
import signal
import sys
import time
from random import Random
from threading import Event

import pytest

from focused.store import Store
from tests.harness import BIRDS, html, wait_until

KILLS, IN_FLIGHT = 20, 10


def random_web(webs, size, padding=0):
    random, urls = Random(1), [webs[n % len(webs)].url(f"/{n}") for n in range(size)]
    for n in range(size):
        links = [*urls[2 * n + 1 : 2 * n + 3], *random.sample(urls, 3)]
        webs[n % len(webs)].pages[f"/{n}"] = html(f"Bird {n}", BIRDS, *links) + f"<!--{os.urandom(padding).hex()}-->"
    return urls


def stored_urls(address):
    with Store.open(address) as store, store.read() as db:
        return [page.url for batch in db.pages.batches() for page in batch]


def test_a_crawl_killed_again_and_again_ends_with_every_page(serve, start, address):
    webs, random = [serve() for _ in range(3)], Random(7)
    urls = random_web(webs, 300)
    arguments = ["crawl", "--keywords", "bird", "--seeds", urls[0], "--store", address, "--delay", 0, "--lease", 2]

    def asked():
        return [web.url(path) for web in webs for path in web.paths()]

    committed = set()
    for _ in range(KILLS):
        for web in webs:
            web.log.clear()
        command, pages = start("focused", *arguments, "--strategy", "breadth-first"), random.randrange(1, 12)
        wait_until(lambda pages=pages: len(asked()) >= pages)
        time.sleep(random.random() / 50)
        command.signal(signal.SIGKILL)
        command.wait()
        assert not committed & set(asked()), "a committed page was fetched again"
        committed = set(stored_urls(address))
        assert len(set(asked()) - committed) <= IN_FLIGHT
    start("focused", *arguments, "--strategy", "breadth-first").wait().ok()
    assert sorted(stored_urls(address)) == sorted(urls)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_stops_the_crawl_and_the_store_still_works(serve, start, tmp_path):
    web, is_capped, folder = serve(), Event(), str(tmp_path / "small")
    urls = random_web([web], 40, padding=100_000)
    web.pages["/robots.txt"] = lambda _: is_capped.wait() and ""
    arguments = ["crawl", "--keywords", "bird", "--seeds", urls[0], "--store", folder, "--delay", 0]
    command = start("focused", *arguments)
    resource.prlimit(command.process.pid, resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))
    is_capped.set()
    command.wait().refused("disk", "free some space")
    assert 0 < len(stored_urls(folder)) < 40
    start("focused", *arguments).wait().ok()
    assert len(stored_urls(folder)) == 40


def test_a_size_limit(serve, crawl, store):
    urls = random_web([serve()], 100, padding=100_000)
    limit = store.size() + 500_000
    assert "focused prune" in crawl(urls[0], "--delay", 0.05, "--max-store-size", limit).ok().err
    assert store.size() >= limit
