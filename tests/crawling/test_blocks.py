import pytest

from focused.crawling.steering import Verb
from focused.demo.server import Answer
from focused.service.steering import steer
from focused.store.topics import SteeringCommand
from tests.harness import BIRDS, TRAINS, Offline, html


@pytest.fixture
def webs(serve):
    """A site that leads to another by a link, by a redirect and by its sitemap."""
    paths = ("/linked", "/moved", "/listed", "/seed")
    other = serve({path: html(f"Heron {path}", f"{BIRDS} {path * 9}") for path in paths})
    web = serve({"/": html("Bird", BIRDS, other.url("/linked"), "/away")})
    web.pages["/away"] = Answer(status=302, headers={"Location": other.url("/moved")})
    web.pages["/robots.txt"] = Answer(f"Sitemap: {web.url('/map.xml')}", headers={"Content-Type": "text/plain"})
    sitemap = f"<urlset><url><loc>{other.url('/listed')}</loc></url></urlset>"
    web.pages["/map.xml"] = Answer(sitemap, headers={"Content-Type": "application/xml"})
    return web, other


@pytest.mark.parametrize("lifted_by", ["flag", "command"])
def test_what_a_block_kept_out_is_fetched_once_it_is_lifted(webs, crawl, focused, address, lifted_by):
    web, other = webs
    crawl(f"{web.url()},{other.url('/seed')}", "--blocked-domains", other.origin).ok()
    assert other.log == []
    if lifted_by == "command":
        focused("block", "--lift", other.origin, "--store", address).ok()
    flags = ["--blocked-domains", ""] if lifted_by == "flag" else []
    focused("crawl", "--store", address, "--delay", 0, *flags).ok()
    assert sorted(other.paths()) == ["/linked", "/listed", "/moved", "/seed"]


def test_a_block_by_command_holds_for_revisits_and_outlasts_edits(webs, crawl, focused, address):
    web, other = webs
    crawl(web.url()).ok()
    (row,) = focused("block", other.origin, "--store", address, "--json").ok().rows()
    assert row == {"block": other.origin.removeprefix("http://"), "topic": None}
    other.log.clear()
    crawl(other.url("/seed"), "--blocked-domains", "ads.test").ok()
    focused("refresh", "--all", "--store", address, "--delay", 0).ok()
    assert other.log == []
    focused("block", "--lift", "b.test", "--store", address).refused("not a block", "ads.test")
    focused("block", "--lift", other.origin, "--store", address).ok()
    focused("refresh", "--store", address, "--delay", 0).ok()
    assert {"/linked", "/listed", "/moved"} <= set(other.paths())


A, B, C = "http://a.test/", "http://b.test/", "http://c.test/"
PAGES = {A: html("Bird", BIRDS, B, C), B: html("Train", TRAINS), C: html("Depot", f"{TRAINS} A depot.")}


def test_a_topics_block_holds_for_the_others_unless_they_name_the_domain(store):
    assert Offline(PAGES, store, keywords="bird", seeds=A, blocked_domains="b.test,c.test").run() == [A]
    assert Offline(PAGES, store, name="trains", keywords="train", seeds=A).run() == []
    assert Offline(PAGES, store, name="trains", seeds=B).run() == [B]
    Offline(PAGES, store, name="bird", blocked_domains="", min_link_score=1e9).run()
    assert Offline(PAGES, store, name="trains").run() == [C]


def test_a_running_crawl_takes_up_a_lifted_block(store, address):
    store.claim()
    running = Offline(PAGES, store, keywords="bird", seeds=A, blocked_domains="b.test")
    while not running.fetched:
        running.step()
    assert not steer(address, [SteeringCommand(None, Verb.LIFT, "b.test"), SteeringCommand(None, Verb.BLOCK, "c.test")])
    running.now += 5
    running.crawl.maintain()
    assert running.run() == [A, B]
