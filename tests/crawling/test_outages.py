"""Bad hours: on the offline crawl's own clock for the long ones, and against real servers for the short."""

import socket
from contextlib import suppress
from threading import Thread

import pytest

from focused.demo.server import Answer
from focused.records.entry import Kind
from focused.records.outcome import Outcome, Result
from focused.records.reasons import ROBOTS_HELD_BACK
from focused.records.urls import origin_of
from focused.service.status import read_status
from focused.store.format2 import reason_in
from tests.harness import BIRDS, Offline, html, wait_until

pytestmark = pytest.mark.one_database

SITE, OTHER = "http://site.test/", "http://other.test/"
REASONS = ["connection refused", "connection failed", "timed out", "unknown host", "HTTP 503", "HTTP 502", "HTTP 500"]


class Flaky(Offline):
    """It does what the middlewares do. `is_down` is given a URL and the seconds since the start."""

    def __init__(self, pages, store, is_down, reason="connection refused", **named):
        usual = {"keywords": "bird", "seeds": SITE, "delay": 1, "strategy": "breadth-first"}
        super().__init__(pages, store, **usual | named)
        self.is_down, self.reason, self.began, self.failures = is_down, reason, self.now, 0

    @property
    def seconds(self):
        return self.now - self.began

    def outcome(self, entry):
        hosts, rules = self.crawl.frontier.hosts, self.crawl.frontier.robots.get(origin_of(entry.url))
        if entry.kind != Kind.ROBOTS and rules.failure:
            self.crawl.release(entry, contacted=False)
            return Outcome(entry, Result.RETRY, ROBOTS_HELD_BACK(rules.failure), retry_at=rules.expires_at)
        if not self.is_down(entry.url, self.seconds):
            hosts.note_answer(entry.host, self.now)
            return super().outcome(entry)
        self.failures += 1
        self.now += 30 * (self.reason == "timed out")
        if self.reason in ("HTTP 500", "HTTP 502"):
            hosts.note_answer(entry.host, self.now)
        elif self.reason == "HTTP 503" or entry.kind != Kind.ROBOTS:
            hosts.note_failure(entry.host, self.now)
        return Outcome(entry, Result.RETRY, reason_in(self.reason))


def page(url, *links):
    return {url: html(url, f"{BIRDS} {url}", *links)}


def chain(site=SITE, *last_links):
    """Only one URL is ever queued."""
    urls = [site, *(f"{site}{n}" for n in range(9))]
    web = page(urls[-1], *last_links)
    for url, following in zip(urls, urls[1:], strict=False):  # noqa: RUF007
        web |= page(url, following)
    return web


def two_hosts():
    urls = [f"{site}{n}" for site in (SITE, OTHER) for n in range(12)]
    return page(SITE, *urls) | {url: html(url, BIRDS) for url in urls}


@pytest.mark.parametrize("reason", REASONS)
@pytest.mark.parametrize("web", [chain(), two_hosts()], ids=["chain", "two hosts"])
@pytest.mark.parametrize(("begin", "end"), [(-1, 15), (0.5, 15), (6, 126)])
def test_one_run_outlasts_an_outage_of_the_network(store, web, reason, begin, end):
    run = Flaky(web, store, lambda _, time: begin < time < end, reason)
    assert sorted(run.run()) == sorted(web)
    assert run.seconds < 1.6 * end + 100 and run.failures < 100


def test_an_outage_of_a_quarter_of_an_hour_fails_nothing(store):
    assert sorted(Flaky(two_hosts(), store, lambda _, time: 5 < time < 900).run()) == sorted(two_hosts())


@pytest.mark.parametrize("reason", REASONS)
def test_one_host_of_two_is_down_for_two_minutes(store, reason):
    run = Flaky(two_hosts(), store, lambda url, time: url.startswith(OTHER) and 5 < time < 125, reason)
    assert sorted(run.run()) == sorted(two_hosts())


def test_the_network_fails_just_as_the_last_link_leads_to_a_new_host(store):
    web = chain(SITE, OTHER) | chain(OTHER)
    run = Flaky(web, store, lambda url, time: f"{SITE}8" in run.fetched and time < 600)
    assert sorted(run.run()) == sorted(web)


@pytest.mark.parametrize("reason", REASONS)
def test_a_refresh_outlasts_an_outage(store, reason):
    Flaky(chain(), store, lambda *_: False).run()
    run = Flaky(chain(), store, lambda _, time: time < 120, reason, now=1_800_001_000.0, refresh="all")
    assert sorted(run.run()) == sorted(chain())


def test_pages_are_unavailable_while_robots_txt_is_served(store):
    run = Flaky(two_hosts(), store, lambda url, time: "robots" not in url and 5 < time < 125, "HTTP 503")
    assert sorted(run.run()) == sorted(two_hosts())


def test_a_host_that_dies_does_not_hold_the_crawl_and_keeps_its_queue(store):
    run = Flaky(two_hosts(), store, lambda url, time: time > 5 and url.startswith(OTHER))
    first = run.run()
    assert run.seconds < 200 and "other.test" in str(run.crawl.stop_reason())
    assert sorted(first + Flaky(two_hosts(), store, lambda *_: False, now=run.now + 1).run()) == sorted(two_hosts())


def test_dead_outside_links_hold_a_finished_crawl_briefly_and_only_once(store):
    web, dead = chain(SITE, *(f"http://dead{n}.test/" for n in range(30))), lambda url, _: "dead" in url
    run = Flaky(web, store, dead)
    assert len(run.run()) == 10 and run.seconds < 60
    for _ in range(4):
        again = Flaky(web, store, dead, now=run.now + 1)
        assert again.run() == [] and again.seconds < 5
    with store.read() as db:
        assert read_status(db).failed == 30


@pytest.mark.parametrize(("reason", "seconds"), [("HTTP 500", 25), ("connection failed", 25), ("HTTP 503", 60)])
def test_one_broken_page_is_no_outage(store, reason, seconds):
    run = Flaky(chain(), store, lambda url, _: url == f"{SITE}8", reason)
    assert len(run.run()) == 9 and run.seconds < seconds


def test_a_broken_section_does_not_hide_the_rest_of_a_site(store):
    web = page(SITE, *(f"/broken/{n}" for n in range(40)), "/0") | {f"{SITE}0": html("Next", BIRDS, "/1")}
    web |= page(f"{SITE}1")
    run = Flaky(web, store, lambda url, _: "broken" in url, "HTTP 500")
    assert sorted(run.run()) == sorted(web) and run.seconds < 400


@pytest.mark.parametrize(("reason", "seconds"), [("unknown host", 45), ("connection refused", 45), ("timed out", 220)])
def test_a_mistyped_seed_is_given_up(store, reason, seconds):
    run = Flaky({}, store, lambda *_: True, reason)
    assert run.run() == [] and run.seconds < seconds


def test_the_wait_for_the_network_has_an_end(store):
    run = Flaky(two_hosts(), store, lambda _, time: time > 5, patience="10m")
    run.run()
    assert 400 < run.seconds < 610


def test_a_seed_whose_server_starts_late(serve, start, address, status):
    web = serve({"/": html("Home", BIRDS, "/a"), "/a": html("A", BIRDS)})
    with socket.socket() as late:
        late.bind(("127.0.0.1", 0))
        seed = f"http://127.0.0.1:{late.getsockname()[1]}"

        def answer():
            with suppress(OSError):
                while True:
                    web.site.process_request(*late.accept())

        command = start("focused", "crawl", "--keywords", "bird", "--seeds", seed, "--store", address, "--delay", 0)
        wait_until(lambda: f"Waiting for {seed} (connection refused)" in command._read("err"))
        late.listen()
        Thread(target=answer, daemon=True).start()
        command.wait().ok()
    assert status()["fetched"] == 2 and status()["failed"] == 0


def test_a_server_that_fails_in_the_middle_of_a_chain(serve, crawl, status):
    web, errors = serve({"/": html("Home", BIRDS, "/a"), "/b": html("B", BIRDS)}), [Answer(status=502)] * 4
    web.pages["/a"] = lambda _: errors.pop() if errors else html("A", BIRDS, "/b")
    web.pages["/robots.txt"] = lambda _: Answer(status=502 if 0 < len(errors) < 4 else 404)
    web.pages["/sitemap.xml"] = web.pages["/robots.txt"]
    crawl(web.url()).ok()
    assert status()["fetched"] == 3


SPIDER_WITH_A_CLOCK_OF_ITS_OWN = """
import os, time
from focused.spiders.topic import TopicSpider

real = time.time
time.time = lambda: real() - 3600 * os.path.exists("set-back")

class Spider(TopicSpider):
    clock = staticmethod(time.time)
"""


def test_the_clock_is_set_back_an_hour(serve, crawl, status, tmp_path):
    (tmp_path / "late.py").write_text(SPIDER_WITH_A_CLOCK_OF_ITS_OWN)
    web = serve({"/": html("Home", BIRDS, "/a"), "/a": html("A", BIRDS, "/b"), "/c": html("C", BIRDS)})
    web.pages["/b"] = lambda _: (tmp_path / "set-back").touch() or html("B", BIRDS, "/c")
    crawl(web.url(), "--spider", "late.Spider", "--delay", 0.2).ok()
    assert status()["fetched"] == 4 and min(web.gaps()) >= 0.2


def test_the_clock_is_set_back_between_two_runs(store):
    run = Flaky(two_hosts(), store, lambda url, time: time > 5 and url.startswith(OTHER))
    first = run.run()
    again = Flaky(two_hosts(), store, lambda *_: False, now=run.now - 3600)
    assert sorted(first + again.run()) == sorted(two_hosts()) and again.seconds < 100
