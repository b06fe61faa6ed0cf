import json
from pathlib import Path

import pytest

from focused.demo.server import Answer
from tests.engines import MediaWikiServer, SearXNGServer, as_json, bird, train

QUICK = ("--keywords", "bird,nest", "--delay", 0)
LOOPBACK = ("--allowed-networks", "127.0.0.1")


@pytest.fixture
def wiki(serve):
    web = serve({f"/wiki/Bird_{n}": bird(f"wiki {n}") for n in range(12)} | {"/wiki/Secret": bird("secret")})
    return MediaWikiServer(web).add(web)


@pytest.fixture
def searxng(serve):
    return SearXNGServer(serve())


def test_seeds_are_merged_checked_spread_and_usable(focused, serve, wiki, searxng, tmp_path):
    big = serve({f"/{n}": bird(f"big {n}", "/linked") for n in range(3)})
    small = serve({"/": bird("small"), "/spam": train("spam"), "/old": Answer(status=301, headers={"Location": "/"})})
    best = wiki.web.url("/wiki/Bird_3")
    lies = dict.fromkeys([best, small.url("/spam"), small.url("/old")], "bird nest")
    searxng.index, searxng.page_size = lies, 10
    searxng.add(big)
    flags = (*QUICK, *LOOPBACK, "--engines", wiki.configured, "--engines", searxng.configured, "--limit", 5)
    rows = focused("seeds", *flags, "--json").ok().rows()
    urls = [row["url"] for row in rows]
    assert len(urls) == 5 and urls[0] == best and len(rows[0]["engines"]) == 2 and "bird" in rows[0]["queries"]
    assert set(urls[1:3]) == {small.url("/"), big.url("/0")} and small.url("/spam") not in urls
    assert "/spam" in small.paths() and "/linked" not in big.paths()
    (tmp_path / "seeds.txt").write_text(focused("seeds", *flags).ok().out)
    assert "5 of 5 pages" in focused("crawl", *QUICK, "--seeds", "seeds.txt", "--max-pages", 5).ok().err


def test_seeds_pages_on_until_it_has_enough_and_obeys_robots_for_pages(focused, wiki):
    done = focused("seeds", *QUICK, "--engines", wiki.configured, "--limit", 20).ok()
    assert len(done.out.split()) == 12 and "Only 12" in done.err
    assert "/wiki/Secret" not in wiki.web.paths()


def test_a_topic_with_engines_and_no_seeds_crawls_politely(focused, wiki, address, status):
    flags = ("--keywords", "bird", "--engines", wiki.configured, "--store", address, "--delay", 0.05)
    focused("crawl", *flags, "--max-pages", 3).ok()
    assert status()["fetched"] == 3 and min(wiki.web.gaps()) >= 0.05
    focused("crawl", "--store", address, "--delay", 0).ok()
    assert status()["relevant"] == 12 and len(set(wiki.web.paths())) == len(wiki.web.paths())
    assert f"{wiki.path}#bird" in focused("why", wiki.web.url("/wiki/Bird_0"), "--store", address).ok().out


def test_retry_after_is_waited_for(focused, serve, searxng):
    searxng.add(serve({"/": bird("one")})).failures = [Answer("Too Many Requests", 429, {"Retry-After": "1"})]
    assert focused("seeds", *QUICK, *LOOPBACK, "--engines", searxng.configured, "--limit", 1).ok().out
    assert searxng.web.gaps()[1] >= 1


def test_a_lagging_wiki_is_left_alone_and_asked_again(focused, wiki):
    wiki.failures = [as_json({"error": {"code": "maxlag", "info": "7 seconds lagged"}}, **{"Retry-After": "6"})]
    assert focused("seeds", "--keywords", "bird", "--delay", 0, "--engines", wiki.configured).ok().out
    assert wiki.web.gaps()[1] >= 6 and wiki.requests[0] == wiki.requests[1]


def test_a_broken_engine_is_named_and_the_others_go_on(focused, wiki, searxng):
    searxng.failures = [Answer("Forbidden", 403)] * 9
    focused("crawl", *QUICK, "--engines", searxng.configured).refused(searxng.web.origin, "search.formats")
    done = focused("seeds", *QUICK, "--engines", f"{searxng.configured},{wiki.configured}").ok()
    assert len(done.out.split()) == 10 and done.err.count("search.formats") == 1 and len(searxng.requests) == 6


def test_an_engine_opens_no_other_address(focused, serve, searxng):
    inner = serve({"/": bird("inner")})
    engine = searxng.add(inner).configured.replace("127.0.0.1", "localhost")
    focused("seeds", *QUICK, "--engines", engine).refused("private address", "--allowed-networks")
    searxng.failures = [Answer(status=302, headers={"Location": inner.url()})] * 3
    focused("seeds", *QUICK, *LOOPBACK, "--engines", engine).refused("redirects to")
    assert not inner.log


def test_nothing_to_ask_or_nothing_found(focused, searxng):
    focused("seeds", *QUICK).refused("--engines")
    focused("seeds", *QUICK, "--engines", f"gogle={searxng.web.origin}").refused("unknown engine", "searxng")
    assert not searxng.web.log
    focused("crawl", *QUICK, "--engines", searxng.configured).refused("found no page")


def test_a_plug_ins_key_reaches_its_engine_and_nothing_else(focused, serve, tmp_path):
    key, web = "hunter2-key", serve({"/bird": bird("one")})
    web.pages[f"/find?key={key}"] = as_json([{"link": web.url("/bird"), "name": f"for {key}"}])
    flags = (*QUICK, "--engines", f"tests.engines:Keyed={web.url('/find')}", "-s", "LOG_LEVEL=DEBUG")
    focused("crawl", *flags[:-2]).refused("FINDER_KEY")
    done = focused("crawl", *flags, env={"FINDER_KEY": key}).ok()
    asked = web.log[1][1]
    assert (asked.method, asked.headers["x-key"]) == ("POST", key) and "q" in json.loads(asked.body)
    assert "/bird" in web.paths() and key not in done.err
    assert not any(key.encode() in Path(file).read_bytes() for file in (tmp_path / "crawls").rglob("*.sqlite*"))
