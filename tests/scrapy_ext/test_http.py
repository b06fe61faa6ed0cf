import gzip
import resource
import socket
import ssl
import sys
from threading import Event

import pytest
import trustme

from focused.demo.server import Answer
from tests.harness import BIRDS, html, wait_until

pytestmark = pytest.mark.one_database


@pytest.fixture
def crawl_by_name(crawl, tmp_path):
    def run(*arguments):
        resolver = "FOCUSED_DNS_RESOLVER=tests.scrapy_ext.resolver.EveryNameIsLoopback"
        return crawl(*arguments, "--set", resolver, env={"LOOKUPS": str(tmp_path / "lookups")})

    return run


def named(web, name):
    return web.origin.replace("127.0.0.1", name)


@pytest.mark.parametrize(("flags", "is_open"), [([], False), (["--allowed-networks", "127.0.0.0/8"], True)])
def test_links_redirects_and_dns_answers_meet_the_guard(serve, crawl_by_name, status, flags, is_open):
    inner, outer = serve(), serve()
    inner.fallback = html("Inside")
    outer.pages["/go"] = Answer(status=302, headers={"Location": inner.url("/redirected")})
    outer.pages["/"] = html("Home", BIRDS, inner.url("/linked"), named(inner, "inner.test") + "/named", "/go")
    crawl_by_name(named(outer, "seed.test"), *flags).ok()
    if is_open:
        assert sorted(inner.paths()) == ["/linked", "/named", "/redirected"]
    else:
        assert inner.log == [] and status()["skipped"] == {"private address": 3}


def test_subdomains_share_one_delay_and_names_are_looked_up_once(serve, crawl_by_name, tmp_path):
    web = serve()
    web.fallback = html("Page", BIRDS, *(f"{named(web, f'{name}.example.org')}/{n}" for name in "ab" for n in (1, 2)))
    crawl_by_name(named(web, "a.example.org"), "--delay", 0.1, "--allowed-networks", "127.0.0.1").ok()
    assert len(web.log) == 7 and min(web.gaps()) >= 0.1
    assert sorted((tmp_path / "lookups").read_text().split()) == ["a.example.org", "b.example.org"]


def test_cookies_stay_with_their_site(serve, crawl_by_name):
    first, second = serve(), serve({"/": html("Second")})
    first.pages["/"] = Answer(html("First", BIRDS, "/go"), headers={"Set-Cookie": "id=7"})
    first.pages["/go"] = Answer(status=302, headers={"Location": named(second, "example.net")})
    crawl_by_name(named(first, "example.org"), "--allowed-networks", "127.0.0.1").ok()
    assert first.log[-1][1].headers["cookie"] == "id=7"
    assert second.paths() == ["/"] and not any("cookie" in asked.headers for _, asked in second.log)


def test_a_proxy_from_the_usual_variables(serve, crawl):
    proxy = serve({"http://site.test/": html("Home", BIRDS)})
    env = {"http_proxy": proxy.origin.replace("//", "//me:secret@"), "no_proxy": "", "NO_PROXY": ""}
    crawl("http://site.test/", env=env).ok()
    assert proxy.paths() == [f"http://site.test/{path}" for path in ("robots.txt", "", "sitemap.xml")]
    assert proxy.log[0][1].headers["proxy-authorization"].startswith("Basic ")


def test_certificates_are_verified(serve, crawl):
    web, context = serve({"/": html("Home", BIRDS)}), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    web.site.socket = context.wrap_socket(web.site.socket, server_side=True)
    url = web.url().replace("http:", "https:")
    crawl(url).refused("bad certificate")
    crawl(url, "--set", "DOWNLOAD_VERIFY_CERTIFICATES=0").ok()
    assert web.paths() == ["/"]


def test_a_slow_host_and_a_dead_one_do_not_stall_the_rest(serve, start, address):
    may_answer = Event()
    slow, quick = serve({"/": lambda _: may_answer.wait() and html("Slow")}), serve()
    quick.fallback = lambda asked: html(asked.path, BIRDS, *(f"/{n}" for n in range(20)))
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        seeds = f"{slow.url()},http://127.0.0.1:{dead.getsockname()[1]}/,{quick.url()}"
        start("focused", "crawl", "--keywords", "bird", "--seeds", seeds, "--store", address, "--delay", 0)
        wait_until(lambda: len(quick.paths()) == 21, timeout=25)  # less than the download timeout
    may_answer.set()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_pages_past_a_limit_are_cut_or_skipped_under_a_cap_on_memory_and_time(serve, start, status, address):
    is_capped = Event()
    pages = {
        "/large": b"<p>" + b"x" * 21 * 2**20,
        "/bomb": Answer(gzip.compress(b" " * 2**28, 1), headers={"Content-Encoding": "gzip"}),
        "/deep": "<div><b></i>" * 50_000 + "A heron stands at the bottom.",
        "/elements": "A wren sits at the top." + "<br>" * 500_000,
        "/links": "".join(f'<a rel=nofollow href="/{n}">x</a>' for n in range(25_000)),
        "/binary": b"\0\1\2" * 1000,
        "/missing": html("Page not found | Birds", "Try the home page."),
        "/fine": html("Fine", BIRDS),
    }
    web = serve(pages | {"/": lambda _: is_capped.wait() and html("Home", BIRDS, *pages, "/" + "x" * 3000)})
    command = start("focused", "crawl", "--keywords", "bird", "--seeds", web.url(), "--store", address, "--delay", 0)
    resource.prlimit(command.process.pid, resource.RLIMIT_DATA, (2**30, 2**30))
    resource.prlimit(command.process.pid, resource.RLIMIT_CPU, (30, 30))
    is_capped.set()
    command.wait().ok()
    found = status()
    reasons = ["not a web page", "soft 404"]
    assert found["skipped"] == {"too large": 2} | dict.fromkeys(reasons, 1)
    assert found["fetched"] == 5 and found["links_not_queued"] == {"URL too long": 1, "nofollow": 20_000}
