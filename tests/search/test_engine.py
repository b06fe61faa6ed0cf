import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import update

from focused.records.errors import FocusedError
from focused.records.page import Verdict
from focused.records.urls import fingerprint
from focused.search.ranking import Weights
from focused.store.schema import pages
from tests.harness import BIRDS, TRAINS, html

PAGES = {
    "http://www.a.org/heron": html("Grey heron", f"{BIRDS} It wades by the river near a café."),
    "http://a.org/egret": html("Egret", f"{BIRDS} It is a heron, grey or white, and a heron that wades."),
    "http://b.org/train": html("Night train", f"{TRAINS} It crosses the river. Its software is in C++."),
    "http://b.org/c": html("Vitamin", "Oranges have vitamin C, and the e-mail says so."),
    "http://c.cn/crane": html("丹頂鶴", "丹頂鶴是大型候鳥，每年秋天遷徙。"),
    "http://c.cn/phone": html("智能手机", "这款智能手机支持5G网络，还送T恤衫。等候，鸟。"),
}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("wading", {"Grey heron", "Egret"}),
        ("river heron", {"Grey heron"}),
        ('"grey heron"', {"Grey heron"}),
        ("“grey heron", {"Grey heron"}),
        ("river -train", {"Grey heron"}),
        ('heron -"grey or white"', {"Grey heron"}),
        ("oranges OR locomotive", {"Vitamin", "Night train"}),
        ("what about the oranges?", {"Vitamin"}),
        ("river site:a.org", {"Grey heron"}),
        ("river -site:https://A.org/x", {"Night train"}),
        ("site:www.a.org", {"Grey heron"}),
        ("ＣＡＦＥ", {"Grey heron"}),
        ("c++", {"Night train"}),
        ("e-mail", {"Vitamin"}),
        ("手机", {"智能手机"}),
        ("手機", {"智能手机"}),
        ("鹤", {"丹頂鶴"}),
        ("候鸟", {"丹頂鶴"}),
        ("候鸟的迁徙", {"丹頂鶴"}),
        ("「大型 候鸟」", {"丹頂鶴"}),
        ('"候鸟迁徙"', set()),
        ('"t恤"', {"智能手机"}),
        ("5g网络", {"智能手机"}),
        ("鸟 -手机", {"丹頂鶴"}),
        ("-heron", set()),
        ("*:( ", set()),
    ],
)
def test_what_a_query_finds(fill, titles, query, expected):
    fill(PAGES)
    assert set(titles(query)) == expected


def test_a_title_counts_for_more_than_the_text(fill, titles):
    fill(PAGES)
    assert titles("heron") == ["Grey heron", "Egret"]


def test_when_no_page_has_every_word_some_will_do_but_a_phrase_stays_required(fill, engine, titles):
    fill(PAGES)
    assert engine.search("oranges").has_every_word and not engine.search("oranges zebra").has_every_word
    assert titles("oranges zebra") == ["Vitamin"]
    assert titles('oranges "striped zebra"') == []


def test_filters(fill, titles):
    fill(PAGES)  # in the middle of January 2027
    assert titles("river", topic="bird") == ["Grey heron"]
    assert titles("river", site="b.org") == ["Night train"]
    assert len(titles("river", since="2027/1/14", until="2027年1月16日")) == 2
    assert titles("river", since="2027-01-17") == titles("river", until="2027-01-13") == []
    for wrong in ({"topic": "fish"}, {"since": "last week"}, {"until": "2027-13-45"}):
        with pytest.raises(FocusedError, match=next(iter(wrong.values()))):
            titles("river", **wrong)


def test_paging_and_the_topic_filter_reach_past_the_blended_matches(fill, engine, store, titles):
    fill({f"http://a.org/{n}": html(f"Page {n}", "river " + "stone " * n) for n in range(130)})
    found = [engine.search("river", limit=45, offset=offset) for offset in (0, 45, 90)]
    assert len({key for each in found for key in each.keys}) == 130
    assert [each.has_more for each in found] == [True, True, False]
    with store.write() as db:
        db.verdicts.save("bird", {fingerprint("http://a.org/129"): Verdict(0.9, True)})
    assert titles("river", topic="bird") == ["Page 129"]


def test_links_and_the_latest_verdict_decide_between_equal_texts(fill, engine, store, titles):
    twins = {f"http://a.org/{name}": html(name, f"A river by the {name}.") for name in ("one", "two")}
    fill(twins | {"http://b.org/": html("Guide", f"{TRAINS} A river too.", "http://a.org/two")})
    with store.write() as db:
        db.verdicts.save("bird", dict.fromkeys(map(fingerprint, twins), Verdict(0.1, False)))
    assert titles("river")[:2] == ["two", "one"]
    engine.weights = Weights(salsa=0)
    first, second = engine.search("river").hits[:2]
    assert first.score == second.score
    engine.weights = Weights()
    with store.write() as db:
        db.verdicts.save("bird", {fingerprint("http://a.org/one"): Verdict(1.0, True)})
    assert titles("river")[:2] == ["one", "two"]


def test_a_copy_is_shown_only_without_its_original(fill, store, titles):
    fill({"http://a.org/": html("Original", BIRDS), "http://b.org/": html("Mirror", BIRDS)})
    with store.write() as db:
        db.connection.execute(update(pages).values(copy_of=None))
        db.connection.execute(update(pages).where(pages.c.host == "b.org").values(copy_of=fingerprint("http://a.org/")))
    assert titles("nest") == ["Original"]
    assert titles("nest site:b.org") == ["Mirror"]


def test_a_page_that_asks_not_to_be_indexed_is_not_found(fill, titles):
    shy = html("Shy", TRAINS).replace("<head>", '<head><meta name="robots" content="noindex">')
    fill({"http://a.org/": shy, "http://b.org/": html("Open", "A locomotive.")})
    assert titles("locomotive") == ["Open"]


def test_no_query_raises(fill, engine):
    fill(PAGES)
    parts = st.sampled_from([*'"“-－|()[]{}*?:^~\\+# \0\udcff', "OR ", "site:", "heron", "鸟", "迁徙", "İ", "ﷺ", "c++"])

    @settings(max_examples=300, suppress_health_check=list(HealthCheck))
    @given(st.lists(parts | st.text(max_size=3), max_size=8).map("".join))
    def check(query):
        for hit in engine.search(query).hits:
            assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.highlights)

    check()
    with pytest.raises(FocusedError, match="limit is 1,000"):
        engine.search("bird " * 1000)
