import json
import time
from email.utils import formatdate

import pytest

from focused.demo.server import Answer
from focused.middlewares import retry_after
from tests.harness import BIRDS, html

pytestmark = pytest.mark.one_database


def redirect(to, **headers):
    return Answer(status=302, headers={"Location": to} | headers)


def test_robots_rules_and_crawl_delay(serve, crawl, status):
    rules = "\ufeffUser-agent: focused\nDisallow: /private\nCrawl-delay: 0.3\n"
    web = serve({"/robots.txt": rules, "/": html("Home", "", "/private/a", "/go", "/b"), "/b": html("B")})
    web.pages["/go"] = redirect("/private/b")
    crawl(web.url()).ok()
    assert sorted(web.paths()) == ["/", "/b", "/go"] and len(web.log) == 4
    assert min(web.gaps()) >= 0.3
    assert status()["skipped"] == {"forbidden by robots.txt": 2}
    assert web.log[0][1].headers["user-agent"].startswith("focused/")


def test_by_default_requests_are_a_second_apart(serve, focused):
    web = serve({"/": html("Home", BIRDS, "/a"), "/a": html("A")})
    focused("crawl", "--keywords", "bird", "--seeds", web.url()).ok()
    assert len(web.log) == 3 and min(web.gaps()) >= 1


@pytest.mark.parametrize("allowed", [1, 3])
def test_requests_at_a_time(serve, crawl, allowed):
    web, open_now, most = serve({"/": html("Home", "", *(f"/{n}" for n in range(9)))}), [], []

    def slow(asked):
        open_now.append(asked)
        most.append(len(open_now))
        time.sleep(0.2)
        open_now.remove(asked)
        return html("Slow")

    web.fallback = slow
    crawl(web.url(), "--host-concurrency", allowed).ok()
    assert max(most) == allowed


def test_a_host_waits_while_robots_txt_is_unavailable(serve, crawl):
    answers = iter([Answer(status=503), Answer(status=404)])
    web = serve({"/robots.txt": lambda _: next(answers), "/": html("Home")})
    crawl(web.url()).ok()
    assert [asked.path for _, asked in web.log] == ["/robots.txt", "/robots.txt", "/"]


def test_retry_after_rests_one_host_only(serve, crawl):
    answers = iter([Answer(status=429, headers={"Retry-After": "2"}), html("Busy")])
    busy, other = serve({"/": lambda _: next(answers)}), serve({"/": html("Other", "", "/a"), "/a": html("A")})
    crawl(f"{busy.url()},{other.url()}").ok()
    assert busy.paths() == ["/", "/"] and busy.gaps()[-1] >= 2
    assert other.log[-1][0] < busy.log[-1][0]


@pytest.mark.parametrize(("header", "seconds"), [("5", 5), (formatdate(1007, usegmt=True), 7), ("soon", None)])
def test_retry_after_as_a_number_or_a_date(header, seconds):
    assert retry_after(header.encode(), 1000) == seconds


def test_redirects(serve, crawl, status):
    def gate(asked):
        return (
            html("Inside")
            if "seen=1" in asked.headers.get("cookie", "")
            else redirect("/gate", **{"Set-Cookie": "seen=1"})
        )

    web = serve({"/": html("Home", "", "/gate", "/old", "/new", "/loop", "/local"), "/gate": gate, "/new": html("New")})
    web.pages |= {"/old": redirect("/new"), "/loop": redirect("/loop"), "/local": redirect("file:///etc/passwd")}
    crawl(web.url()).ok()
    found = status()
    assert found["fetched"] == 3 and web.paths().count("/new") == 1
    assert found["failed"] == 2 and found["failures"]["too many redirects"] == 1


def test_urls_are_requested_as_written_and_once(serve, crawl):
    written = ["/item/7/", "/p?123", "/p?ref=v2", "/q?b=1&a=|"]
    web = serve({"/": html("Home", "", *written, "/item/7/#top", "/item/7/?utm_source=x", "/item/7/;jsessionid=1")})
    web.fallback = html("Page")
    crawl(web.url()).ok()
    assert sorted(web.paths()[1:]) == written


def test_refresh_sends_validators_and_keeps_changes(serve, crawl, focused, address, tmp_path):
    texts = {"/": BIRDS, "/changing": "The old text about a bird.", "/dated": "A nest."}

    def answer(asked):
        name, ask = ("Last-Modified", "if-modified-since") if asked.path == "/dated" else ("ETag", "if-none-match")
        value = f'"{len(texts[asked.path])}"' if name == "ETag" else formatdate(0, usegmt=True)
        if asked.headers.get(ask) == value:
            return Answer(status=304)
        return Answer(html("Page", texts[asked.path], *texts), headers={name: value})

    web = serve()
    web.fallback = answer
    crawl(web.url()).ok()
    texts["/changing"] = "The new and longer text about a bird."
    assert "2 not modified" in focused("refresh", "--all", "--store", address, "--delay", 0).ok().err
    assert "3 not modified" in focused("refresh", "--all", "--store", address, "--delay", 0).ok().err
    focused("export", "--all", "--store", address, "--output", "all.jsonl").ok()
    rows = {row["url"]: row["text"] for row in map(json.loads, (tmp_path / "all.jsonl").open())}
    assert all(text in rows[web.url(path)] for path, text in texts.items())
    assert len(web.log) == 10  # robots.txt is remembered


def test_a_server_that_hangs_up_is_not_asked_again_at_once(serve, crawl):
    def hang_up_once(_asked):
        if len(web.paths()) == 1:
            raise ConnectionResetError
        return html("Home")

    web = serve({"/": hang_up_once})
    crawl(web.url(), "--delay", 0.3).ok()
    assert web.paths() == ["/", "/"] and min(web.gaps()) >= 0.3


def test_a_new_run_sees_that_a_long_crawl_delay_was_dropped(serve, crawl):
    web = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 600", "/": html("Home", BIRDS, "/private")})
    crawl(web.url(), "--max-time", 2)
    assert len(web.log) == 1
    web.pages["/robots.txt"] = "User-agent: focused\nDisallow: /private\n\nUser-agent: Mozilla\nDisallow: /"
    crawl(web.url(), "--set", "USER_AGENT=Mozilla/5.0 (compatible; focused/0.1)").ok()
    assert web.paths() == ["/"]


@pytest.mark.parametrize("when", ["0", "Sun, 06 Nov 1994 08:49:37 GMT"])
def test_a_retry_after_that_asks_for_no_wait_gets_the_usual_one(serve, crawl, when):
    answers = iter([Answer(status=429, headers={"Retry-After": when}), html("Home", BIRDS)])
    web = serve({"/": lambda _: next(answers)})
    crawl(web.url()).ok()
    assert web.paths() == ["/", "/"] and web.gaps()[-1] >= 1
