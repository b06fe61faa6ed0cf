"""A bad answer never replaces a good page."""

import time

import pytest

from focused.demo.server import Answer
from focused.records.urls import fingerprint
from tests.crawling.test_freshness import SITE, changes, refresh
from tests.crawling.test_freshness import crawl as offline
from tests.crawling.test_odd_webs import prose
from tests.harness import BIRDS, TRAINS, html


def framed(title, text):
    return html(f"{title} | Birds", text, "/", "/about", "/news", "/shop")


def article(name):
    return framed(f"The {name} bird", f"{BIRDS} {prose(name)}")


BAD = {
    "empty": "",
    "blank": "<html><body> OK </body></html>",
    "captcha": html("Just a moment...", "Please verify you are human by completing the action below."),
    "slider": framed("安全验证", "请拖动滑块完成拼图"),
    "puzzle": html("", "为了保护您的账号，也为了让我们确认这是您本人的操作，请完成安全验证。确定 取消"),
    "database": "<h1>Error establishing a database connection</h1>",
    "php": "<br><b>Fatal error</b>: Uncaught Error: Call to undefined function in /var/www/index.php on line 3",
    "busy": framed("提示", "您的访问过于频繁，请稍后再试。"),
    "titled": framed("The titled bird", "Error establishing a database connection"),
    "works": framed("Birds", "Our site is down for maintenance."),
    "login": framed("Sign in", "Please sign in to continue."),
    "parked": html("birds.example", f"This domain is for sale. {prose(1, 200)}"),
    "shell": '<title>Birds</title><div id="root"></div><script src="/app.js"></script>',
    "german": html("Wartung", "Wir sind in Kürze wieder für Sie da."),
    "detour": Answer(status=302, headers={"Location": "/maintenance.html"}),
    "away": Answer(status=307, headers={"Location": "/elsewhere"}),
}
GOOD = {
    "rewritten": (framed("Another story", prose(2)), "changed"),
    "retracted": (framed("Retraction", "This article has been retracted."), "changed"),
    "wrong": (framed("A note", "Our figures did not hold, and we are sorry."), "changed"),
    "about": (framed("Captchas", f"Please verify you are human, they say. {prose(3)}"), "changed"),
    "deleted": (Answer(status=404), "gone"),
    "renamed": (Answer(status=302, headers={"Location": "/new/renamed.html"}), "gone"),
    "moved": (Answer(status=301, headers={"Location": "/"}), "gone"),
}


def test_a_bad_hour_changes_nothing_and_real_changes_come_through(serve, crawl, focused, address, store):
    pages = {f"/{name}": Answer(article(name), headers={"ETag": '"1"'}) for name in BAD | GOOD}
    web = serve(pages | {"/": html("Home", BIRDS, *pages), "/maintenance.html": html("Soon", "Back soon.")})
    crawl(web.url()).ok()
    known = len(changes(store))
    web.pages |= {f"/{name}": answer for name, answer in BAD.items()}
    web.pages |= {f"/{name}": answer for name, (answer, _) in GOOD.items()}
    focused("refresh", "--store", address, "--all", "--delay", 0).ok()
    assert sorted(changes(store)[known:]) == sorted((change, web.url(f"/{name}")) for name, (_, change) in GOOD.items())
    with store.read() as db:
        for name in BAD:
            entry = db.queue.entry(key := fingerprint(web.url(f"/{name}")))
            assert BIRDS in db.pages.get(key).page().text and entry.etag == '"1"' and entry.due_at < time.time() + 3600
    known = len(changes(store))
    web.pages |= {f"/{name}": pages[f"/{name}"] for name in BAD}
    focused("refresh", "--store", address, "--all", "--delay", 0).ok()
    assert not changes(store)[known:]


@pytest.mark.parametrize(("name", "checks"), [("german", 5), ("captcha", 10)])
def test_an_answer_that_lasts_is_believed(store, name, checks):
    offline({SITE: article("wren")}, store)
    for day in range(checks):
        assert changes(store) == [("new", "")]
        refresh({SITE: BAD[name]}, store, 1 + day / 100, refresh="all")
    assert changes(store) == [("new", ""), ("changed", "")]


def test_one_answer_for_many_urls_is_doubted_in_any_words(store):
    web = {f"{SITE}{n}": article(n) for n in range(8)}
    web[SITE] = html("Home", BIRDS, *web)
    offline(web, store)
    refresh(web | {f"{SITE}{n}": framed("Hinweis", "Wir sind gleich wieder da.") for n in range(8)}, store, 1)
    assert sum(change == "changed" for change, _ in changes(store)) <= 2


def test_a_bad_first_answer_is_tried_again(serve, crawl, store):
    def once(bad, name):
        answers = iter([bad])
        return lambda _: next(answers, article(name))

    names = ["empty", "captcha", "slider", "database", "php", "works", "detour"]
    pages = {f"/{name}-bird": once(BAD[name], name) for name in names}
    pages["/help"] = html("How to fix it", "Error establishing a database connection: check the bird's password.")
    web = serve(pages | {"/": html("Home", BIRDS, *pages)})
    crawl(web.url()).ok()
    with store.read() as db:
        texts = {name: db.pages.get(fingerprint(web.url(f"/{name}-bird"))).page().text for name in names}
        assert {name: text for name, text in texts.items() if BIRDS not in text} == {}
        assert db.pages.count() == len(web.pages) and web.paths().count("/help") == 1


@pytest.mark.parametrize(("urls", "stored"), [(1, 2), (5, 1)])
def test_a_notice_of_maintenance_is_a_page_unless_many_urls_give_it(store, urls, stored):
    web = {f"{SITE}{n}": BAD["works"] for n in range(urls)}
    offline(web | {SITE: html("Home", BIRDS, *web)}, store)
    with store.read() as db:
        assert db.pages.count() == stored


@pytest.mark.parametrize("how", ["topic", "label"])
def test_a_pruned_page_that_becomes_relevant_gets_its_body_back(serve, crawl, focused, address, store, how):
    def trains(asked):
        page = html("Trains", f"{TRAINS}</p><p>Generated at {time.strftime('%H:%M:%S')}")
        return Answer(status=304) if "if-none-match" in asked.headers else Answer(page, headers={"ETag": '"1"'})

    web = serve({"/": html("Birds", BIRDS, "/trains"), "/trains": trains})
    crawl(web.url()).ok()
    focused("prune", "--store", address).ok()
    if how == "topic":
        crawl(web.url(), "--keywords", "bird,locomotive,railway,train").ok()
    else:
        focused("label", "--store", address, web.url("/trains"), "yes").ok()
        focused("refresh", "--store", address, "--delay", 0).ok()
    with store.read() as db:
        assert TRAINS.encode() in db.pages.get(fingerprint(web.url("/trains"))).download().body
    assert [change for change, _ in changes(store)] == ["new", "new"] and web.paths().count("/trains") == 2
