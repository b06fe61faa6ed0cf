import pytest

from focused.demo.server import Answer
from tests.harness import BIRDS, html

pytestmark = pytest.mark.one_database

RESOLVER = ("--set", "FOCUSED_DNS_RESOLVER=tests.scrapy_ext.resolver.ByName")


def only(**variables):
    names = [f"{name}_proxy" for name in ("http", "https", "ftp", "all", "no")]
    return dict.fromkeys([*names, *map(str.upper, names)], "") | variables


def test_a_name_that_is_private_here_is_not_passed_on(serve, crawl, status):
    proxy = serve({"http://site.test/": html("Home", BIRDS, *(f"http://{n}.test/" for n in ("inner", "far", "fake")))})
    crawl("http://site.test/", *RESOLVER, env=only(all_proxy=proxy.origin.removeprefix("http://"))).ok()
    assert {path.split("/")[2] for path in proxy.paths()} == {"site.test", "far.test", "fake.test"}
    assert status()["skipped"] == {"private address": 1}


def test_a_proxys_407_is_not_the_sites_answer(serve, crawl):
    proxy = serve()
    proxy.fallback, env = Answer(status=407), only(http_proxy=proxy.origin)
    crawl("http://site.test/", *RESOLVER, "--max-time", 2, env=env).refused("407", "http_proxy")
    assert set(proxy.paths()) == {"http://site.test/robots.txt"}
    proxy.fallback = html("Home", BIRDS, "/private")
    proxy.pages["http://site.test/robots.txt"] = "User-agent: *\nDisallow: /private"
    crawl("http://site.test/", *RESOLVER, env=env).ok()
    assert proxy.paths()[-3:] == [f"http://site.test/{path}" for path in ("robots.txt", "", "sitemap.xml")]


@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy"])
def test_socks_is_refused_by_name_and_nothing_goes_direct(serve, crawl, variable):
    web, proxy = serve({"/": html("Home", BIRDS)}), serve()
    env = only(**{variable: proxy.origin.replace("http://", "socks5://me:s3cret@")})
    assert "s3cret" not in crawl(web.url(), env=env).refused(variable, "SOCKS").err
    assert web.log == proxy.log == []
    crawl(web.url(), env=env | {"no_proxy": "127.0.0.1"}).ok()
    assert web.paths() == ["/"]


def test_fake_ip_addresses_are_named_with_the_flag(serve, crawl, focused, address):
    said = crawl(serve({"/": html("Home", BIRDS, "http://fake.test/")}).url(), *RESOLVER, env=only()).ok().err
    for text in (said, focused("status", "--store", address).out):
        assert "Clash" in text and "--allowed-networks 198.18.0.0/15" in text
