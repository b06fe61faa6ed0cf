from focused.demo.server import Answer
from tests.harness import BIRDS, html


def test_dead_links_with_the_pages_that_hold_them(serve, crawl, focused, address):
    web = serve(
        {
            "/": html("Bird", BIRDS, "/b", ("/dead", "old"), "/moved", "/private"),
            "/b": html("Nest", "A nest of twigs.", "/dead", "/"),
            "/moved": Answer(status=301, headers={"Location": "/lost"}),
            "/private": Answer(status=403),
        }
    )
    crawl(web.url()).ok()
    rows = focused("links", "--broken", "--store", address, "--json").ok().rows()
    assert [(row["url"], row["page"], row["problem"]) for row in rows] == [
        (web.url(url), web.url(page), "HTTP 404") for url, page in [("/dead", "/"), ("/dead", "/b"), ("/moved", "/")]
    ]
    assert f"/dead  HTTP 404\n  on {web.url()}  old\n" in focused("links", "--broken", "--store", address).ok().out
    assert "Wrote 6 links" in focused("links", "--store", address, "-o", "links.csv").ok().err


def test_a_link_to_a_page_that_has_moved_is_not_broken(serve, crawl, focused, address):
    web = serve({"/": html("Birds", BIRDS, "/old"), "/old": html("Heron", f"A heron. {BIRDS}")})
    crawl(web.url()).ok()
    web.pages |= {"/new": web.pages["/old"], "/old": Answer(status=301, headers={"Location": "/new"})}
    focused("refresh", "--all", "--store", address).ok()
    assert "/new" in web.paths() and not focused("links", "--broken", "--store", address).ok().out
