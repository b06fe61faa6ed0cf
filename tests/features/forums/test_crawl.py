import json

import pytest

from tests.boards import board_page
from tests.harness import BIRDS, TRAINS, Offline

pytestmark = pytest.mark.one_database

SITE = "http://example.org"
TOPIC = {"keywords": "bird,nest,plumage"}
CHATTER = ["thanks", "agreed", "wow", "indeed", "same here", "bump"]


def forum(pages, threads=30):
    """A board with one long thread on birds, whose replies say nothing, and many on trains."""
    listed = [(f"/viewtopic.php?f=2&t={n}", "A bird's nest" if n == 1 else f"Thread {n}") for n in range(1, threads)]
    web = {"/viewforum.php?f=2": board_page("Board", links=[*listed, ("/viewforum.php?f=2&sk=a", "Sort")])}
    web |= {f"/viewtopic.php?t={n}": board_page(f"Trains {n}", [TRAINS]) for n in range(2, threads)}
    for n in range(pages):
        views = [f"/viewtopic.php?p={n}", f"/posting.php?mode=quote&p={n}", "/viewtopic.php?t=1&view=print"]
        links = [(view, "The bird's nest") for view in views]
        links += [(f"/viewtopic.php?f=2&t=1&start={10 * n + 10}", "Next")] if n + 1 < pages else []
        posts = [CHATTER[n % 6], CHATTER[n // 6 % 6]] if n else [BIRDS, "A kestrel did the same."]
        web[f"/viewtopic.php?t=1&start={10 * n}" if n else "/viewtopic.php?t=1"] = board_page("Seen", posts, links)
    return web


def offline(web, store, **arguments):
    pages = {SITE + path: html for path, html in web.items()}
    return Offline(pages, store, seeds=f"{SITE}/viewforum.php?f=2", **TOPIC, **arguments).run()


def test_a_relevant_thread_is_read_to_its_end_before_the_rest(store):
    fetched = offline(forum(pages=12), store, max_pages=13)
    assert sum("?t=1&start" in url for url in fetched) == 11


def test_a_forum_is_crawled_searched_and_exported(serve, crawl, focused, status, address, tmp_path):
    web = serve(forum(pages=8, threads=5))
    crawl(web.url("/viewforum.php?f=2")).ok()
    assert sorted(web.paths()) == sorted(web.pages)
    assert status()["links_not_queued"] == {"trap: another view of a forum": 25}
    assert [row["title"] for row in focused("search", "--store", address, "kestrel", "--json").rows()] == ["Seen"]
    for name in ("pages.jsonl", "pages.md"):
        focused("export", "--store", address, "--output", name).ok()
    best = json.loads((tmp_path / "pages.jsonl").read_text().splitlines()[0])
    assert best["text"] == f"{BIRDS}\n\nA kestrel did the same." and best["text"] in (tmp_path / "pages.md").read_text()


def test_replies_with_no_new_word_are_no_trap(store):
    web = forum(pages=30, threads=3)
    assert len(offline(web, store, trap_limit=3)) == len(web)


def test_a_thread_that_repeats_its_last_page_closes_only_itself(store):
    web = forum(pages=4, threads=3)
    for n in range(40):
        more = [(f"/viewtopic.php?t=2&start={n + 1}", "Next")]
        web["/viewtopic.php?t=2" + f"&start={n}" * bool(n)] = board_page("Trains", [TRAINS, BIRDS[::-1]], more)
    fetched = offline(web, store, trap_limit=3)
    assert sum("?t=2" in url for url in fetched) < 8 and sum("?t=1" in url for url in fetched) == 4


def test_a_trap_limit_of_0_follows_every_view(store):
    web = forum(pages=1, threads=2) | {"/viewtopic.php?p=0": board_page("One post", [BIRDS])}
    assert f"{SITE}/viewtopic.php?p=0" in offline(web, store, trap_limit=0)
