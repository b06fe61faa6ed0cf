from focused.demo.server import Answer
from focused.topics.topic import Topic
from tests.harness import BIRDS, TRAINS, html


def test_hubs_and_authorities_serve_as_seeds(serve, crawl, focused, address):
    birds = serve({f"/{name}": html(name, BIRDS) for name in ("heron", "crane", "stork")})
    birds.pages["/old"] = Answer(status=301, headers={"Location": "/heron"})
    heron, crane, stork, moved = (birds.url(f"/{name}") for name in ("heron", "crane", "stork", "old"))
    lists = serve({f"/{number}": html(f"Train {number}", TRAINS) for number in range(5)})
    lists.pages["/"] = html("Home", TRAINS, "/list", "/short", *(f"/{number}" for number in range(5)))
    lists.pages |= {"/list": html("List \x1b[2J", TRAINS, heron, crane, stork), "/short": html("Short", TRAINS, moved)}
    crawl(lists.url(), "--classifier", "vector-space").ok()
    for method in ("salsa", "HITS"):
        rows = focused("hubs", "--store", address, "--json", "--limit", 1, "--method", method).ok().rows()
        assert [(row["role"], row["url"], row["links"]) for row in rows] == [
            ("hub", lists.url("/list"), 3),
            ("authority", heron, 2),
        ]
        assert 0.5 <= rows[0]["score"] < 1
    assert "\x1b" not in focused("hubs", "--store", address).ok().out
    urls = focused("hubs", "--store", address, "--urls", "--limit", 1).ok().out
    assert Topic(seeds=urls).seeds == [lists.url("/list"), heron]


def test_a_crawl_without_hubs(serve, crawl, focused, address):
    crawl(serve({"/": html("Trains", TRAINS)}).url()).ok()
    done = focused("hubs", "--store", address, "--json").ok()
    assert not done.out and "No stored page links" in done.err
