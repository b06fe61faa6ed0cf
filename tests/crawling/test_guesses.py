"""A guess from a URL or a title may put a page last, and never loses it."""

import calendar
import re
from datetime import date, timedelta
from itertools import count
from random import Random
from types import SimpleNamespace
from uuid import uuid4

import pytest

from focused.pages.not_found import says_not_found
from focused.records.urls import fingerprint
from focused.store import Store
from focused.store.format2_guesses import rekey_urls
from tests.crawling.test_odd_webs import SITE, Endless, exported, prose
from tests.crawling.test_odd_webs import crawl as offline
from tests.harness import BIRDS, html

pytestmark = pytest.mark.one_database


def table(seed, rows=12, top=900):
    random = Random(seed)
    cells = ("".join(f"<td>{random.randrange(top)}</td>" for _ in range(4)) for _ in range(rows))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def test_sittings_tables_and_an_article_about_404_are_all_stored(serve, crawl, store):
    pages = {f"/debates?session_id={n}": html("Debates", f"Sitting {n}. {prose(n, 30)}") for n in range(1, 11)}
    pages["/film"] = html("Short films - 404", "A wren builds its nest in room 404, and the hotel lets it stay.")
    pages["/"] = html("Home", BIRDS, *pages, "/counts?year=2020&page=0", "/lost")
    for n in range(120):
        following = [f"/counts?year=2020&page={n + 1}"] * (n < 119)
        pages[f"/counts?year=2020&page={n}"] = html("Counts", f"{prose(0, 400)}</p>{table(n, 2)}<p>", *following)
    web = serve(pages | {"/lost": html("Birds - 404", "Sorry, the page you are looking for is not here.")})
    crawl(web.url(), "--strategy", "breadth-first").ok()
    assert exported(store) == sorted(map(web.url, pages))


@pytest.mark.parametrize("form", ["?session_id={}", ";sessionid={}", "?lang=en&sid={}"])
def test_a_session_id_that_is_fresh_on_every_link_multiplies_nothing(serve, crawl, store, form):
    def page(asked):
        name = re.match(r"/(\w*)", asked.path)[1]
        return html(f"Bird {name}", f"{BIRDS} {name}", *(f"/p{n}{form.format(uuid4().hex)}" for n in range(12)))

    web = serve()
    web.fallback = page
    crawl(web.url(), "--max-pages", 100).ok()
    # Over a socket, fetching runs ahead of the commits that show the repeats.
    assert len(web.paths()) < 100 and len(exported(store)) == 13
    in_step = offline(Endless(lambda url: page(SimpleNamespace(path=url[len(SITE) - 1 :]))), Store.in_memory())
    assert len(in_step.run()) <= 20


def test_a_session_id_may_be_a_counter(store):
    ids = count(1)

    def page(url):
        name = url.partition("?")[0]
        return html(name, BIRDS, *(f"/p{n}?session_id={next(ids)}" for n in range(8)))

    assert len(offline(Endless(page), store, max_pages=100).run()) < 25 and len(exported(store)) == 9


def test_sessions_of_a_conference_may_have_long_ids(store):
    talks = {f"{SITE}talk?session_id={Random(n).getrandbits(128):x}": html("Talk", prose(n, 9)) for n in range(10)}
    web = talks | {SITE: html("Home", BIRDS, *talks)}
    offline(web, store).run()
    assert exported(store) == sorted(web)


@pytest.mark.parametrize("query", ["session_id=1", "sessionid=2", "utm_zone=33", "spm=4"])
def test_a_parameter_that_may_mean_something_is_part_of_the_key(query):
    assert fingerprint(f"{SITE}?{query}") != fingerprint(SITE) == fingerprint(f"{SITE}?spm=a21.b5.c7.1&utm_term=x")


@pytest.mark.parametrize(("rows", "top"), [(1, 900), (10, 10)])
def test_figures_by_date_are_no_trap(store, rows, top):
    def day(url):
        today = date.fromisoformat(url[-10:]) if url != SITE else date(2020, 1, 1)
        return html(f"Counts of {today}", table(url, rows, top), f"/counts/{today + timedelta(1)}")

    assert len(offline(Endless(day), store, max_pages=120).run()) == len(exported(store)) == 120


def test_a_calendar_with_its_days_and_a_counter_ends(store):
    visits = count(7000, 13)

    def month(url):
        year, number = map(int, re.findall(r"\d+", url)) if url != SITE else (2020, 1)
        near = [divmod(year * 12 + number - 1 + step, 12) for step in (-1, 1)]
        grid = f"{calendar.HTMLCalendar().formatmonth(year, number)}<p>No walks. You are guest {next(visits)}."
        return html("Bird walks", grid, *(f"/events?year={y}&month={m + 1}" for y, m in near))

    assert len(offline(Endless(month), store, max_pages=200).run()) < 60


def test_pages_behind_a_run_of_empty_ones_are_fetched(store):
    urls = [f"{SITE}notes?lang=en&day={n}" for n in range(60)]
    web = {url: html("Notes", "Nothing today." if n < 45 else prose(n)) for n, url in enumerate(urls)}
    web[SITE] = html("Home", BIRDS, *urls)
    assert sorted(offline(web, store, strategy="breadth-first").run()) == sorted(web)


def test_an_odd_url_is_checked(store):
    paths = ["api/v1/api/v1/api/v1/", "a/a/a/a/b", "find?" + "&".join(f"f{n}=1" for n in range(30))]
    web = {SITE + path: html(path, prose(path)) for path in paths} | {SITE + "plain": html("Plain", prose(1))}
    web[SITE] = html("Home", BIRDS, *web)
    fetched = offline(web, store).run()
    assert sorted(fetched) == sorted(web) and fetched[1] == SITE + "plain"


def test_a_community_that_is_no_forum_has_no_other_views(store):
    web = {f"{SITE}birds?order={name}": html(name, prose(name)) for name in ("owls", "gulls")}
    web[SITE] = html("Orders | Bird community", BIRDS, *web)
    assert sorted(offline(web, store).run()) == sorted(web)


def test_short_notices_under_one_large_menu_are_no_copies(store):
    menu = "".join(f'<a href="/#{n}">{prose(n, 3)}</a> ' for n in range(150))
    notices = {f"{SITE}n/{n}": f"<title>Office</title><div>{menu}</div><p>{prose(-n - 1, 12)}</p>" for n in range(50)}
    web = notices | {SITE: html("Home", BIRDS, *notices)}
    offline(web, store).run()
    assert exported(store) == sorted(web)


@pytest.mark.parametrize(
    ("title", "text", "is_missing"),
    [
        ("Flight - 404", "Flight - 404\nIt left Gilgit in 1989 and was never seen again.", False),
        ("会议室 - 404", "观鸟协会本周六在四楼会议室举办讲座，欢迎会员参加。", False),
        ("Not Found - Poems", f"{BIRDS} {BIRDS}", False),
        ("Birds - 404", "", True),
        ("404", "404\nNot Found\nnginx", True),
        ("Birds | 404", "Oops! That page can't be found. Maybe try a search?", True),
        ("观鸟网", "抱歉，您访问的页面不存在\n返回首页", True),
        ("404 Not Found", "Not Found\nThe requested URL was not found on this server.", True),
    ],
)
def test_the_text_decides_a_soft_404(title, text, is_missing):
    assert says_not_found(title, text) == is_missing


def test_urls_stored_without_their_session_id_get_their_new_keys(store, monkeypatch):
    sitting = f"{SITE}debates?session_id=1"
    web = {SITE: html("Home", BIRDS, sitting), sitting: html("Debates", prose(1))}
    with monkeypatch.context() as format1:
        format1.setattr("focused.records.urls._NOISE_PARAMETER", re.compile("session_id="))
        fingerprint.cache_clear()
        offline(web, store).run()
    fingerprint.cache_clear()
    with store.write() as db:
        assert db.pages.get(key := fingerprint(sitting)) is None
        rekey_urls(db.connection)
        assert db.pages.get(key).page().url == db.queue.entry(key).url == sitting
        assert [link.key for link in db.pages.get(fingerprint(SITE)).page().links] == [key]
    assert offline(web, store).run() == [] and exported(store) == sorted(web)
