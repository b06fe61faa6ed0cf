import json

from focused.demo.server import Answer
from tests.harness import BIRDS, html


def with_head(page, tags):
    return page.replace("<head>", f"<head>{tags}")


def test_what_pages_ask_of_crawlers(serve, crawl, focused, address, tmp_path):
    pages = {
        "/noindex": with_head(html("A", BIRDS, "/from-noindex"), '<meta name="ROBOTS" content="NOINDEX, follow">'),
        "/nofollow": with_head(html("B", BIRDS, "/never"), '<meta name="robots" content="nofollow">'),
        "/header": Answer(html("C", BIRDS, "/never"), headers={"X-Robots-Tag": "none"}),
        "/for-another": Answer(html("D", BIRDS), headers={"X-Robots-Tag": "otherbot: nofollow, noindex"}),
        "/moved": '<meta http-equiv="Refresh" content="0; URL=\'/target\'">',
        "/noscript": with_head(
            html("E", BIRDS), '<noscript><meta http-equiv="refresh" content="0;url=/never"></noscript>'
        ),
    }
    web = serve(pages | {"/": html("Home", BIRDS, *pages) + '<a rel="ugc nofollow" href="/never">x</a>'})
    web.fallback = lambda asked: html(asked.path, BIRDS)
    crawl(web.url()).ok()
    focused("export", "--all", "--store", address, "--output", "all.jsonl").ok()
    paths = {json.loads(line)["url"].removeprefix(web.origin) for line in (tmp_path / "all.jsonl").open()}
    assert paths == {"/", "/from-noindex", "/nofollow", "/for-another", "/target", "/noscript"}
    assert "/never" not in web.paths()


def test_sitemaps_are_read_whatever_their_name_and_type(serve, crawl, status):
    web = serve({"/": html("Home", BIRDS), "/unlinked": html("Unlinked", BIRDS)})
    web.pages["/robots.txt"] = Answer(status=301, headers={"Location": "/rules"})
    web.pages["/rules"] = f"Sitemap: {web.url('/index')}"
    web.pages["/index"] = f"<sitemapindex><sitemap><loc>{web.url('/map.xml?part=2')}</loc></sitemap></sitemapindex>"
    web.pages["/map.xml?part=2"] = f"<urlset><url><loc>{web.url('/unlinked')}</loc></url></urlset>"
    crawl(web.url(), "--max-pages", 2).ok()
    assert web.paths() == ["/rules", "/", "/index", "/map.xml?part=2", "/unlinked"] and status()["fetched"] == 2
