import pytest

from focused.demo.server import Answer
from tests.harness import BIRDS, html


def urlset(*paths):
    return "<urlset>" + "".join(f"<url><loc>{path}</loc></url>" for path in paths) + "</urlset>"


def page(name, *links):
    return html(f"Bird {name}", f"{BIRDS} {name} " * 3, *links)


def moved(path):
    return Answer(status=301, headers={"Location": path})


def asked(web):
    return [request.path for _, request in web.log]


def test_sitemaps_are_read_whether_robots_names_them_or_not(serve, crawl, status):
    web = serve({"/": page("home"), "/sitemap.xml": moved("/wp-sitemap.xml"), "/wp-sitemap.xml": urlset("/p8")})
    web.pages |= {f"/map{n}": urlset(f"/p{n}") for n in range(8)} | {f"/p{n}": page(f"kind{n}") for n in range(9)}
    web.pages["/robots.txt"] = "".join(f"Sitemap: {web.url(f'/map{n}')}\n" for n in range(8))
    crawl(web.url(), "--max-pages", 10).ok()
    assert sorted(asked(web)) == sorted(web.pages)
    assert status()["fetched"] == 10


@pytest.mark.parametrize(
    "answer",
    [Answer(status=404), Answer(status=500), page("lost"), moved("/b"), moved("/sitemap.xml"), moved("http://a.test/")],
    ids=["404", "500", "a page", "to a page", "loop", "elsewhere"],
)
def test_a_site_without_a_sitemap_has_no_failure(serve, crawl, status, answer):
    web = serve({"/": page("home", "/a"), "/a": page("heron", "/b"), "/b": page("crane"), "/sitemap.xml": answer})
    assert "failed" not in crawl(web.url()).ok().err
    found = status()
    assert (found["fetched"], found["failed"], found["queued"]) == (3, 0, 0)
    assert not found["skipped"] and not found["links_not_queued"]
    before = len(web.log)
    crawl(web.url(), "--keywords", "bird").ok()
    assert answer == Answer(status=500) or not asked(web)[before:]
