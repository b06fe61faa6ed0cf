import signal
from threading import Event

import pytest

from tests.harness import BIRDS, html, wait_until


def tree(web, size, others=()):
    """Page n links to 2n and 2n + 1, on each host in turn."""
    hosts = [web, *others]
    for n in range(1, size + 1):
        children = [hosts[child % len(hosts)].url(f"/{child}") for child in (2 * n, 2 * n + 1) if child <= size]
        hosts[n % len(hosts)].pages[f"/{n}"] = html(f"Bird {n}", BIRDS, *children)
    return hosts[1 % len(hosts)].url("/1")


def test_max_pages_is_exact_and_for_this_run(serve, crawl, status):
    webs = [serve() for _ in range(4)]
    seed = tree(webs[0], 100, webs[1:])
    for total in (25, 50):
        assert "the 25 pages asked for" in crawl(seed, "--max-pages", 25).ok().err
        assert sum(len(web.paths()) for web in webs) == status()["fetched"] == total


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_crawl_continues(serve, start, crawl, status, address, number):
    web, asked_for, may_answer = serve(), Event(), Event()
    seed = tree(web, 30)
    page = web.pages["/5"]
    web.pages["/5"] = lambda _: asked_for.set() or (may_answer.wait() and page)
    command = start(
        "focused", "crawl", "--keywords", "bird,nest,plumage", "--seeds", seed, "--store", address, "--delay", 0
    )
    wait_until(asked_for.is_set)
    command.signal(number)
    may_answer.set()
    stopped = command.wait()
    crawl(seed).ok()
    assert status()["fetched"] == 30
    if number == signal.SIGINT:
        assert "interrupted" in stopped.ok().err and len(web.paths()) == 30
    else:
        assert web.paths().count("/5") == 2 and len(web.paths()) <= 38


def test_a_second_crawl_on_a_folder_is_refused_and_readers_are_not(serve, start, focused):
    address = "folder"
    may_answer = Event()
    web = serve({"/": lambda _: may_answer.wait() and html("Home")})
    command = start("focused", "crawl", "--keywords", "bird", "--seeds", web.url(), "--store", address, "--delay", 0)
    wait_until(web.paths)
    focused("crawl", "--store", address).refused("another crawl is running")
    assert focused("status", "--store", address, "--json").rows()[0]["queued"] == 1
    may_answer.set()
    command.wait().ok()
