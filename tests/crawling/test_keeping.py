"""Lists are followed and articles are kept, on a blog with tag pages."""

import pytest

from focused.service.reader import StoreReader
from focused.service.status import read_status
from focused.store import Store
from tests.harness import BIRDS, TRAINS, Offline, html
from tests.sites import paragraphs, sentence

BLOG = "http://blog.test"
TAG = f"{BLOG}/tags/birds/"
MENU = '<nav><a href="/">Home</a> <a href="/tags/birds/">Birds</a> <a href="/tags/trains/">Trains</a></nav>'


def post_url(number):
    return f"{BLOG}/2024/03/post-{number}/"


def title(number, birds):
    return f"{'The bird and its nest' if number < birds else 'A railway journey'}: {sentence(number, 3)}"


def blog(birds=12, trains=12):
    def listing(name, numbers):
        entries = "".join(
            f'<article><h2><a href="{post_url(n)}">{title(n, birds)}</a></h2><time>2024-03-05</time>'
            f'<p>{sentence(n)}</p><a href="{post_url(n)}">Read more</a></article>'
            for n in numbers
        )
        return f"<title>{name}</title>{MENU}<main><h1>{name}</h1>{entries}</main>"

    def post(n):
        body = paragraphs(BIRDS if n < birds else TRAINS, *(sentence(10 * n + k, 20) for k in range(3)))
        return f"<title>{title(n, birds)}</title>{MENU}<article><h1>{title(n, birds)}</h1>{body}</article>"

    everything = range(birds + trains)
    return {post_url(n): post(n) for n in everything} | {
        f"{BLOG}/": listing("A blog", everything[-8:]),
        TAG: listing("Tag: birds", everything[:birds]),
        f"{BLOG}/tags/trains/": listing("Tag: trains", everything[birds:]),
    }


def crawl(pages, store, **arguments):
    return Offline(pages, store, **{"keywords": "bird,nest", "seeds": f"{BLOG}/"} | arguments)


def kept(address):
    with StoreReader(address) as reader:
        return {row["url"] for row in reader.pages()}


POSTS = set(map(post_url, range(12)))


def test_a_list_leads_to_the_topic_and_is_not_kept(store, address):
    assert TAG in crawl(blog(), store, max_pages=18).run()
    assert kept(address) == POSTS


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"page_types": "List"}, {TAG}),
        ({"page_types": "list,article"}, POSTS | {TAG}),
        ({"examples": TAG}, POSTS | {TAG}),
    ],
)
def test_a_list_is_kept_when_the_user_asks(store, address, arguments, expected):
    crawl(blog(), store, **arguments).run()
    assert kept(address) == expected


def test_other_languages_go_last_and_are_not_kept(store, address):
    french = "L'oiseau, ou bird, construit son nid au printemps, et ses petits quittent le nest quand ils savent voler."
    texts = {f"{BLOG}/{code}/{n}.html": text for n in range(6) for code, text in (("fr-FR", french), ("en-US", BIRDS))}
    pages = {url: f"<title>Bird {url[-6]}</title><p>{text}</p>" for url, text in texts.items()}
    pages[f"{BLOG}/"] = "".join(f'<li><a href="{url}">A bird</a></li>' for url in texts)
    english = {url for url in texts if "en-US" in url}
    fetched = crawl(pages, store, languages="English").run()
    assert set(fetched[1:7]) == english and len(fetched) == len(pages)
    assert kept(address) - {f"{BLOG}/"} == english


def test_the_estimate_falls_as_the_topic_is_found(store, address):
    pages, left = blog(60, 60), []
    for budget in (20, 60):
        crawl(pages, store, max_pages=budget).run()
        with StoreReader(address) as reader:
            status = reader.status()
        left.append((status["remaining"], 60 - status["relevant"]))
    (early, truly), (late, none) = left
    assert truly / 2 <= early <= 2 * truly and late < early / 4 and none == 0


def test_a_crawl_without_a_limit_stops_when_little_is_left():
    offline = crawl(blog(40, 400), Store.in_memory())
    fetched = offline.run()
    assert set(map(post_url, range(40))) <= set(fetched) and len(fetched) < 300
    assert "little of the topic" in offline.crawl.stop_reason().words()


def test_a_crawl_that_fills_in_forms_does_not_stop_on_the_estimate():
    pages = blog(40, 400)
    for url in pages.keys() - crawl(pages, Store.in_memory()).run():
        pages[url] += '<form action="/search"><input name="q"> <input type="submit" value="Search"></form>'
    pages[f"{BLOG}/search?q=bird"] = html("Results", "", "/unlinked")
    pages[f"{BLOG}/unlinked"] = html("The bird and its nest", BIRDS)
    assert f"{BLOG}/unlinked" in crawl(pages, Store.in_memory(), fill_forms=True).run()


def test_a_sites_tools_go_last(store):
    pages, tools = blog(3, 3), ["?action=edit&section=1", "?oldid=7", "?replytocom=2"]
    for number in range(3):
        links = "".join(f'<a href="{tool}">The bird and its nest</a>' for tool in tools)
        pages[post_url(number)] += f'{links}<a href="/login">bird</a>'
        pages |= {post_url(number) + tool: paragraphs(BIRDS, tool) for tool in tools}
    fetched = Offline(pages | {f"{BLOG}/login": "Log in"}, store, keywords="bird,nest", seeds=[TAG]).run()
    assert {post_url(number) for number in range(6)} <= set(fetched[:-10]) and len(fetched) > 16


def test_nothing_is_promised_of_a_topic_that_was_never_met(store):
    pages = {f"http://a.test/{n}": html(f"Train {n}", TRAINS, f"/{n + 1}", f"/{n + 2}") for n in range(20)}
    Offline(pages, store, keywords="bird", seeds="http://a.test/0", max_pages=10).run()
    with store.read() as db:
        assert db.topics.state("bird", "estimate") and read_status(db).remaining is None
