from dataclasses import replace

import feedparser
import pytest

from focused.pages.parse import parse
from focused.records.entry import Entry, Kind
from focused.records.outcome import Outcome, Result
from focused.records.page import Download
from focused.service.events import Wanted, read_events
from focused.service.reader import StoreReader
from tests.crawling.test_keeping import BLOG, TAG, blog, post_url
from tests.harness import BIRDS, TRAINS, Offline, html

SITE, START, HOUR = "http://site.test/", 1_800_000_000.0, 3600


def crawl(web, store, **fields):
    return Offline(web, store, START, **{"keywords": "bird,nest", "seeds": SITE} | fields).run()


def refresh(web, store, hours, refresh="all", **fields):
    return Offline(web, store, START + hours * HOUR, refresh=refresh, **fields).run()


def news(store):
    return list(read_events(store, Wanted(relevant_only=True, news_only=True)))


def notice(line, *links):
    return html("Birds", f"{BIRDS}</p><p>{line}", *links)


def test_a_minor_difference_is_stored_and_not_reported(store, address):
    crawl({SITE: notice("点击数：318")}, store)
    for hour in (1, 2, 3):
        refresh({SITE: notice(f"点击数：32{hour}")}, store, hour)
    with StoreReader(address) as reader, store.read() as db:
        assert reader.page(SITE)["text"].endswith("点击数：323") and news(store) == []
        assert [each.change for each in db.changes.log(with_minor=True)] == ["new", "minor"]


def test_a_figure_that_rises_at_every_check_is_a_counter_but_a_price_or_a_deadline_never_is(store):
    def web(n):
        lines = {"a": f"Fans {n}", "b": f"Fee ${n}", "c": f"Due 2028-03-1{n}"}
        return {SITE + name: notice(line).replace("Birds", f"Birds {name}") for name, line in lines.items()}

    crawl(web(1), store, seeds=list(web(1)))
    for n in range(2, 8):
        refresh(web(n), store, n)
        assert n > 2 or len(news(store)) == 3
    assert sorted(event.url[-1] for event in news(store)) == ["b"] * 6 + ["c"] * 6


def test_a_figure_that_rises_all_over_a_site_is_a_counter_but_one_edit_of_every_page_is_not(store):
    def web(fans, seats):
        pages = {n: notice(f"Fans {fans * n}</p><p>Seats {seats}") for n in range(1, 7)}
        return {f"{SITE}{n}": page.replace("Birds", f"Birds {'abcdefg'[n] * 9}") for n, page in pages.items()}

    crawl(web(3, 20), store, seeds=list(web(3, 20)))
    refresh(web(7, 20), store, 1)
    assert news(store) == []
    refresh(web(9, 30), store, 2)
    assert [event.row()["added"] for event in news(store)] == [["Seats 30"]] * 6


def test_a_link_that_keeps_its_words_and_leads_to_a_new_file_is_followed(store):
    crawl({SITE: notice("See", ("/2026", "Latest report"))}, store)
    web = {SITE: notice("See", ("/2027", "Latest report")), SITE + "2027": html("Bird report", BIRDS)}
    assert refresh(web, store, 1) == list(web)
    assert [(event.kind, event.url) for event in news(store)] == [("new", SITE + "2027")]


def test_a_retraction_leaves_the_topic(store):
    crawl({SITE: html("Birds", BIRDS)}, store)
    refresh({SITE: html("Retracted", "This article has been retracted by its authors.")}, store, 1)
    (event,) = news(store)
    assert event.left_topic and BIRDS in event.row()["removed"] and event.change == "changed"


def test_a_quiet_list_is_checked_within_revisit_and_only_what_appears_is_news(store):
    pages = blog(6, 6)
    late, full_list = pages.pop(post_url(0)), pages[TAG]
    start = full_list.index("<article>")
    pages[TAG] = full_list[:start] + full_list[full_list.index("</article>") + 10 :]
    pages[post_url(1)] += f'<a href="{post_url(0)}">Earlier</a>'  # it is linked before it is there
    crawl(pages, store, seeds=f"{BLOG}/")
    assert news(store) == [] and len(list(read_events(store, Wanted(relevant_only=True)))) == 5
    for day in range(1, 12):
        refresh(pages, store, 24 * day, "due")
    pages |= {post_url(0): late.replace("<h1>", "<time>2019-04-01</time><h1>"), TAG: full_list}
    fetched = refresh(pages, store, 24 * 11 + 6, "due", revisit="6h")
    assert {f"{BLOG}/", TAG, post_url(0)} <= set(fetched) and len(fetched) < 7
    assert [(event.kind, event.url) for event in news(store)] == [("new", post_url(0))]


def test_an_old_post_that_a_margin_shows_is_found_and_a_pinned_page_is_reported(store):
    trains, old = (
        SITE + "trains",
        html("Bird nest", BIRDS).replace("<head>", '<head><meta name="date" content="2019-04-01">'),
    )
    crawl({SITE: notice("Hello"), trains: html("Trains", TRAINS)}, store, pinned=trains, revisit="1h")
    web = {SITE: notice("Hello", "/old"), SITE + "old": old, trains: html("Trains", f"{TRAINS} It is late.")}
    assert sorted(refresh(web, store, 1, "due")) == sorted(web)
    events = read_events(store, Wanted(relevant_only=True, since=START + 60))
    assert {(SITE + "old", "found"), (trains, "changed")} <= {(event.url, event.kind) for event in events}


def test_the_commands(store, address, focused, tmp_path):
    def run(*words):
        return focused(*words, "--store", address)

    crawl({SITE: notice("会议在北京举行。")}, store)
    assert "found" in run("changes", "--unseen").ok().out
    refresh({SITE: notice("会议在南京举行。&lt;script&gt;")}, store, 1)
    (row,) = run("changes", "--unseen", "--json").ok().rows()
    assert (row["added"], row["removed"]) == (["会议在南京举行。<script>"], ["会议在北京举行。"])
    assert run("changes", "--unseen").ok().out == ""
    assert run("diff", SITE).ok().out.startswith("会议在[-北京-]{+南京+}举行。")
    assert [row["change"] for row in run("versions", SITE, "--json").ok().rows()] == ["new", "changed"]
    run("versions", SITE, "--version", 1, "-o", "old.html").ok()
    assert (tmp_path / "old.html").read_text() == notice("会议在北京举行。")
    run("diff", SITE, "--from", 7).refused("no version 7")
    run("changes", "-o", "c.atom").ok()
    feed = feedparser.parse((tmp_path / "c.atom").read_bytes(), sanitize_html=False)
    assert not feed.bozo and "<ins>南京</ins>" in feed.entries[0].summary and "<script" not in feed.entries[0].summary
    run("changes", "--news", "-o", "c.md").ok()
    assert f"## [Changed: Birds]({SITE})" in (tmp_path / "c.md").read_text()


@pytest.mark.parametrize(("list_probability", "page_type"), [(0.4, "list"), (0.1, "article")])
def test_a_list_stays_one_until_it_is_clearly_something_else(store, list_probability, page_type):
    crawl(blog(), store, seeds=TAG, max_pages=1)
    again = Offline({}, store, START + HOUR, refresh="all").crawl
    download = Download(TAG, 200, {"content-type": "text/html"}, f"{blog()[TAG]}<p>{BIRDS}".encode())
    page = replace(parse(download), page_type="article", list_probability=list_probability)
    entry = Entry.of(TAG, kind=Kind.REVISIT)
    again.frontier.out[entry.key] = entry
    again.record([Outcome(entry, Result.FETCHED, download=download, analysis=again.analyser.analyse_page(page))])
    with store.read() as db:
        assert db.pages.get(entry.key).page().page_type == page_type


def test_a_new_entry_is_fetched_though_another_sites_margin_showed_it_first(store):
    other, new = "http://other.test/", (SITE + "new", "New bird")
    web = {SITE: notice("See", ("/old", "Old bird")), other: html("Trains", TRAINS)}
    crawl(web, store, seeds=list(web))
    web[other] += f'<aside><a href="{new[0]}">Advert</a></aside>'
    refresh(web, store, 1)
    refresh(web | {SITE: notice("See", new), new[0]: html("New bird", BIRDS)}, store, 2)
    assert new[0] in [event.url for event in news(store)]
