import pytest

from focused.records.errors import FocusedError
from focused.store import Store
from focused.strategies import Layout, Strategy
from tests.harness import BIRDS, TRAINS, Offline, html

SITE = "http://site.test/"


def order(pages, strategy, seeds=("start",), **arguments):
    web = {SITE + name: page for name, page in pages.items()}
    arguments |= {"keywords": "bird,nest", "seeds": [SITE + seed for seed in seeds], "strategy": strategy}
    return [url.removeprefix(SITE) for url in Offline(web, Store.in_memory(), **arguments).run()]


TREE = {
    "start": html("Start", TRAINS, "a", "b"),
    "a": html("A", TRAINS, "a1", "a2"),
    "b": html("B", BIRDS, "b1"),
    **{name: html(name, TRAINS) for name in ("a1", "a2", "b1")},
}


def test_breadth_first():
    assert order(TREE, "breadth-first") == ["start", "a", "b", "a1", "a2", "b1"]


def test_depth_first():
    assert order(TREE, "depth-first") == ["start", "a", "a1", "a2", "b", "b1"]


def test_best_first_follows_the_better_page():
    assert order(TREE, "best-first", seeds=("a", "b"))[2] == "b1"


def test_a_queued_url_rises_when_a_better_page_links_to_it():
    pages = {
        "start": html("Start", f"{TRAINS} {TRAINS} A bird.", "1", "2", "3", "4"),
        "late": html("Late", BIRDS, "3"),
        **{name: html(name, TRAINS) for name in "1234"},
    }
    assert order(pages, "best-first", seeds=("start", "late"))[2] == "3"


def test_links_below_the_least_score_stay_unfetched():
    assert sorted(order(TREE, "best-first", seeds=("a", "b"), min_link_score=0.05)) == ["a", "b", "b1"]


@pytest.mark.parametrize(("text", "last"), [(TRAINS, "2"), (BIRDS, "5")])
def test_fish_die_without_food(text, last):
    chain = {str(n): html("Page", text if n == 2 else TRAINS, str(n + 1)) for n in range(9)}
    assert order(chain, "fish", seeds=("0",))[-1] == last


def test_shark_reads_anchors_and_then_their_surroundings():
    filler = "<p>" + "railway station timetable " * 20
    body = f'<a href="plain">one</a>{filler}<p>about a bird <a href="near">two</a>{filler}<a href="named">a nest</a>'
    pages = {"start": body} | {name: html(name, TRAINS) for name in ("plain", "near", "named")}
    assert order(pages, "shark") == ["start", "named", "near", "plain"]


class TurnsRound(Strategy):
    """Prefers short URLs until it has seen two pages, and long ones after."""

    layout = Layout(sums=("links",))

    def observe(self, links, crawl):
        return self.layout.build(len(links), links=1)

    def learn(self, visits, crawl):
        return crawl.fetched == 2

    def score(self, candidates, crawl):
        return [len(url) if crawl.fetched >= 2 else 1 / len(url) for url in candidates.urls]


def test_a_strategy_by_dotted_path_can_score_the_queue_again():
    names = ["a", "bb", "ccc", "dddd"]
    pages = {"start": html("Start", "", *names)} | {name: html(name) for name in names}
    assert order(pages, f"{__name__}.TurnsRound") == ["start", "a", "dddd", "ccc", "bb"]


@pytest.mark.parametrize(("options", "cause"), [({"depht": 2}, "no option 'depht'"), ({"depth": 0}, "depth")])
def test_wrong_options(options, cause):
    with pytest.raises(FocusedError, match=cause):
        order(TREE, "fish", strategy_options=options)
