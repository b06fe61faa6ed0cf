from collections import Counter
from datetime import UTC, datetime

import pytest

from focused.frontier.revisits import DAY
from focused.records.urls import fingerprint
from tests.harness import BIRDS, TRAINS, Offline, html

SITE = "http://site.test/"
START = 1_800_000_000.0


def crawl(web, store, now=START):
    return Offline(web, store, now, keywords="bird,nest", seeds=SITE, strategy="shark").run()


def refresh(web, store, day, **arguments):
    return Offline(web, store, START + day * DAY, **{"refresh": "due"} | arguments).run()


def changes(store):
    with store.read() as db:
        return [(each.change, each.url.removeprefix(SITE)) for each in db.changes.log(with_noindex=True)]


def test_each_page_gets_its_own_interval(store):
    web = {SITE: html("Home", BIRDS, "/news", "/birds", "/trains"), SITE + "news": html("News", TRAINS)}
    web |= {SITE + "birds": html("Birds", BIRDS), SITE + "trains": html("Trains", TRAINS)}
    crawl(web, store)
    visits = Counter()
    for day in range(1, 31):
        web[SITE + "news"] = html("News", f"{TRAINS} {'Later. ' * day}")
        visits.update(url.removeprefix(SITE) for url in refresh(web, store, day))
    assert visits["news"] == 30 and 10 > visits["birds"] > visits["trains"] > 2


@pytest.mark.parametrize(
    ("before", "after", "is_change"),
    [
        ('<div class="ad-slot">Buy soap</div>', '<div class="ad-slot">Buy $5 tea</div>', False),
        ("<p>Last updated: 3 May 2026, 10:02</p>", "<p>Last updated: 4 May 2026, 11:47</p>", False),
        (
            "<p>更新时间：2026年5月3日 10:02:11</p><i>5 minutes ago</i>",
            "<p>更新时间：2026年5月4日 11:47:00</p><i>2 hours ago</i>",
            False,
        ),
        ('<span class="price">$10</span>', '<span class="price">$9</span>', True),
        ("<p>The walk is on 3 May 2026 by the lake.</p>", "<p>The walk is on 4 May 2026 by the lake.</p>", True),
    ],
)
def test_what_counts_as_a_change(store, before, after, is_change):
    crawl({SITE: html("Birds", BIRDS).replace("</main>", f"</main>{before}")}, store)
    refresh({SITE: html("Birds", BIRDS).replace("</main>", f"</main>{after}")}, store, 1)
    assert (("changed", "") in changes(store)) == is_change


def test_a_refresh_follows_new_links_marks_gone_pages_and_leaves_the_queue_alone(store, focused, address):
    web = {SITE: html("Home", BIRDS, ("/old", "bird nest"), "/queued"), SITE + "old": html("Old bird", BIRDS)}
    web[SITE + "queued"] = html("Queued")
    Offline(web, store, START, keywords="bird,nest", seeds=SITE, strategy="shark", max_pages=2).run()
    del web[SITE + "old"]
    web |= {SITE: html("Home", BIRDS, "/queued", ("/new", "fresh")), SITE + "new": html("New bird", BIRDS)}
    assert refresh(web, store, 0.5) == []
    assert sorted(refresh(web, store, 1)) == [SITE, SITE + "new"]
    since = datetime.fromtimestamp(START + 60, UTC).isoformat()
    rows = focused("changes", "--store", address, "--since", since, "--json", "--all").ok().rows()
    assert sorted((row["change"], row["url"]) for row in rows) == [
        ("changed", SITE),
        ("gone", SITE + "old"),
        ("new", SITE + "new"),
    ]
    with store.read() as db:
        assert fingerprint(SITE + "old") not in db.verdicts.best(["bird"], relevant_only=False)


def test_a_gone_page_may_come_back(store):
    web = {SITE: html("Home", BIRDS)}
    crawl(web, store)
    refresh({}, store, 1)
    assert refresh(web, store, 2) == [SITE]
    refresh({}, store, 3, refresh="all")
    refresh({}, store, 4)
    assert refresh(web, store, 20) == [] and refresh(web, store, 35) == [SITE]
    assert [change for change, _ in changes(store)] == ["new", "gone", "changed", "gone", "changed"]


def test_watching_keeps_revisiting(store):
    web = {SITE: html("Home", BIRDS)}
    crawl(web, store)
    run = Offline(web, store, START + 0.9 * DAY - 30, refresh="due", watch=True, max_time=60)
    assert run.run() == [SITE] and "seconds are up" in str(run.crawl.stop_reason())


def test_a_feed_brings_new_pages_and_early_revisits(store):
    def feed(**updated):
        entries = "".join(
            f'<entry><title>{name}</title><link href="/{name}"/>'
            f"<updated>{datetime.fromtimestamp(at, UTC).isoformat()}</updated></entry>"
            for name, at in updated.items()
        )
        return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'

    home = html("Home", BIRDS).replace(
        "<head>", '<head><link rel="alternate" type="application/atom+xml" href="/feed">'
    )
    web = {SITE: home, SITE + "feed": feed(a=START - 9, b=START - 9)} | {
        SITE + name: html(name, BIRDS) for name in "abc"
    }
    assert sorted(crawl(web, store)) == [SITE + name for name in ("", "a", "b", "feed")]
    web[SITE + "feed"] = feed(a=START + 600, b=START - 9, c=START + 600)
    assert sorted(refresh(web, store, 0.1)) == [SITE + name for name in ("a", "c", "feed")]


def test_pruning_keeps_text_links_and_verdicts(store, focused, address):
    web = {SITE: html("Birds", BIRDS, "/trains"), SITE + "trains": html("Trains", TRAINS, "/")}
    crawl(web, store)
    web[SITE] = html("Birds", f"{BIRDS} More about the nest.", "/trains")
    refresh(web, store, 1)
    assert "1 bodies and 1 old versions" in focused("prune", "--store", address).ok().err
    with store.read() as db:
        birds, trains = (db.pages.get(fingerprint(url)) for url in web)
    assert birds.download() and not trains.download() and trains.page().links and TRAINS in trains.page().text
    before = changes(store)
    assert len(refresh(web, store, 2, refresh="all")) == 2 and changes(store) == before
