import gzip
from datetime import UTC, datetime

import pytest

from focused.demo.server import Answer
from focused.records.reasons import FAR_SITEMAP
from tests.harness import BIRDS, Offline, html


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


def test_sitemaps_larger_than_any_page_are_read(serve, crawl, status):
    def large(path):
        return urlset(path).replace("<url>", f"<!-- {'x' * 1000} -->" * 25_000 + "<url>").encode()

    web = serve({f"/{name}": page(name) for name in ("", "heron", "crane", "stork")})
    web.pages["/robots.txt"] = "".join(f"Sitemap: {web.url(path)}\n" for path in ("/a", "/b.gz", "/c"))
    web.pages["/a"] = Answer(gzip.compress(large("/heron"), 1), headers={"Content-Encoding": "gzip"})
    web.pages["/b.gz"] = Answer(gzip.compress(large("/crane"), 1), headers={"Content-Type": "application/gzip"})
    web.pages |= {"/c": moved("/c.xml"), "/c.xml": Answer(large("/stork"))}
    crawl(web.url()).ok()
    assert status()["fetched"] == 4


def test_a_feeds_links_are_fetched_as_they_were_meant(serve, crawl):
    items = "<item><title>朱镕基 Q & A</title><link>/v.php?a=3&amp;b=4</link></item><item><guid>/7</guid></item>"
    feed = Answer(f"<rss><channel>{items}</channel></rss>".encode("gbk"), 200, {"Content-Type": "text/xml;charset=gbk"})
    web = serve({"/feed": feed, "/v.php?a=3&b=4": page("heron"), "/7": page("crane")})
    crawl(web.url("/feed")).ok()
    assert sorted(web.paths()) == sorted(web.pages)


def test_a_news_title_scores_its_link(store):
    titles = dict.fromkeys(range(12), "The railway timetable") | {7: "A bird builds a nest"}
    entries = (f"<url><loc>/{n}</loc><news><title>{title}</title></news></url>" for n, title in titles.items())
    pages = {f"http://a.test/{n}": page(n) for n in titles} | {"http://a.test/map": f"<urlset>{''.join(entries)}"}
    fetched = Offline(pages, store, keywords="bird,nest", seeds="http://a.test/map", max_pages=1).run()
    assert fetched[1:] == ["http://a.test/7"]


@pytest.mark.parametrize(("day", "is_due"), [(9, False), (10, True)])
def test_a_bare_date_stands_for_the_whole_day(store, day, is_due):
    noon = datetime(2027, 3, 10, 12, tzinfo=UTC).timestamp()
    sitemap = urlset("/").replace("</loc>", f"</loc><lastmod>2027-03-{day:02}</lastmod>")
    pages = {"http://a.test/": page("home", "/map"), "http://a.test/map": sitemap}
    Offline(pages, store, noon, keywords="bird", seeds="http://a.test/").run()
    assert Offline(pages, store, noon + 60, refresh="due").run() == ["http://a.test/"] * is_due


def test_an_index_on_a_cdn_and_every_feed_of_a_seed(serve, crawl, status):
    feeds = "".join(f'<link rel="alternate" type="application/rss+xml" href="/feed{n}">' for n in range(2))
    web = serve({"/": page("home").replace("</head>", f"{feeds}</head>"), "/map": urlset("/p2")})
    web.pages |= {f"/feed{n}": f"<rss><item><link>/p{n}</link></item></rss>" for n in range(2)}
    web.pages |= {f"/p{n}": page(f"kind{n}") for n in range(3)}
    other = serve()
    maps = "".join(f"<sitemap><loc>{each.url('/map')}</loc></sitemap>" for each in (web, other))
    cdn = serve({"/index": f"<sitemapindex>{maps}</sitemapindex>"})
    web.pages["/robots.txt"] = f"Sitemap: {cdn.url('/index')}"
    crawl(web.url()).ok()
    found = status()
    assert (found["fetched"], found["links_not_queued"], other.log) == (4, {str(FAR_SITEMAP): 1}, [])
