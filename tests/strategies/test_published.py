"""Each test has a small web on which the strategy's own mechanism, and nothing else, decides the order."""

from pathlib import Path

import numpy as np
import pytest

from focused.store import Store
from focused.strategies.rough_sets import reduct
from tests.harness import BIRDS, TRAINS, Offline, html

SITE = "http://site.test/"
ONTOLOGY = {"ontology": str(Path(__file__).parents[1] / "topics" / "birds.ttl"), "concepts": "bird"}
RECIPES = "Knead the flour with yeast and salt, and bake the bread in a hot oven until its crust is brown."


class Pages(dict):
    def add(self, name, text=TRAINS, *links):
        """A link is a name, or a name and an anchor. Its target is off the topic until it is added."""
        pairs = [(link, "more") if isinstance(link, str) else link for link in links]
        for target, _ in pairs:
            self.setdefault(SITE + target, html(target, TRAINS))
        # Stop words keep one link's words out of the next one's surroundings.
        apart = " and" * 60
        body = "".join(f'<li>{apart} <a href="{SITE}{target}">{anchor}</a>{apart}</li>' for target, anchor in pairs)
        self[SITE + name] = html(f"Page {len(self)}-{sum(map(ord, name))}", text).replace("<ul>", f"<ul>{body}")
        return self


def crawl(pages, strategy, seeds, options=None, **topic):
    topic = {"keywords": "bird,nest", "classifier": "vector-space"} | topic
    topic |= {"seeds": [SITE + seed for seed in seeds], "strategy": strategy, "strategy_options": options or {}}
    return Offline(pages, Store.in_memory(), **topic)


def order(*arguments, **topic):
    return [url.removeprefix(SITE) for url in crawl(*arguments, **topic).run()]


def padded(pages, seeds):
    """With more seeds, which have no links, the crawl reaches the size at which strategies first learn."""
    padding = [f"pad{number}" for number in range(8 - len(seeds))]
    for name in padding:
        pages.add(name)
    return [*seeds, *padding]


def test_pagerank_prefers_one_link_from_a_famous_page_to_two_from_obscure_ones():
    pages = Pages().add("famous", TRAINS, "heir").add("a", TRAINS, "twice").add("b", TRAINS, "twice")
    for fan in "cdefg":
        pages.add(fan, TRAINS, "famous")
    assert order(pages, "pagerank", ["famous", *"abcdefg"])[8:] == ["heir", "twice"]


@pytest.mark.parametrize(("topical", "first"), [(False, "popular"), (True, "near")])
def test_the_topical_surfer_starts_from_relevant_pages(topical, first):
    pages = Pages().add("a", BIRDS, "near").add("b", TRAINS, "popular").add("c", TRAINS, "popular")
    assert order(pages, "pagerank", padded(pages, "abc"), {"topical": topical})[8] == first


@pytest.mark.parametrize(
    ("measure", "first"),
    [("similarity", "x/y/named"), ("backlinks", "x/y/twice"), ("pagerank", "x/y/alone"), ("location", "top")],
)
def test_each_measure_of_importance_has_its_favourite(measure, first):
    pages = Pages().add("a", TRAINS, ("x/y/named", "bird"), "x/y/twice", "top").add("c", TRAINS, "x/y/alone")
    pages.add("b", TRAINS, "x/y/twice", "x/1", "x/2")
    weights = dict.fromkeys(["similarity", "backlinks", "pagerank", "location"], 0) | {measure: 1}
    assert order(pages, "importance", "abc", weights)[3] == first


@pytest.mark.parametrize(("focus", "last"), [("soft", "beyond"), ("hard", "dry")])
def test_hard_focus_expands_only_wanted_pages(focus, last):
    pages = Pages().add("start", TRAINS, "wet").add("wet", BIRDS, "dry").add("dry", TRAINS, "beyond")
    assert order(pages, "distiller", ["start"], {"focus": focus})[-1] == last


@pytest.mark.parametrize(("hubs", "first"), [(0, "of-best"), (1, "of-hub")])
def test_the_distiller_promotes_the_links_of_hubs(hubs, first):
    pages = Pages().add("hub", f"{BIRDS} {TRAINS}", "a", "b", "c", "of-hub").add("best", BIRDS, "of-best")
    for name in "abc":
        pages.add(name, BIRDS)
    assert order(pages, "distiller", padded(pages, ["hub", "best", *"abc"]), {"hubs": hubs})[8] == first


def after_lessons(strategy, pages, seeds, exam, options=None):
    """Crawl the lessons to their end. Then start from a page with links that look alike, and return their order."""
    first = crawl(pages, strategy, seeds, options)
    first.run()
    pages.add("exam", TRAINS, *exam)
    second = Offline(pages, first.crawl.store, seeds=[SITE + "exam"])
    return [url.removeprefix(SITE) for url in second.run()][1:]


def lessons(good, bad, count=12):
    """`good` and `bad` add the pages behind a link, and return the link."""
    pages = Pages()
    for number in range(count):
        pages.add(f"list{number}", TRAINS, good(pages, number), bad(pages, number))
    return pages, [f"list{number}" for number in range(count)]


def page_behind(name, text, anchor="more"):
    def add(pages, number):
        pages.add(f"{name}/{number}", text)
        return f"{name}/{number}", anchor

    return add


@pytest.mark.parametrize(("good", "bad"), [("north", "south"), ("south", "north")])
def test_intelligent_learns_the_words_of_urls(good, bad):
    pages, seeds = lessons(page_behind(good, BIRDS), page_behind(bad, TRAINS))
    assert after_lessons("intelligent", pages, seeds, ["north/99", "south/99"])[0] == f"{good}/99"


@pytest.mark.parametrize(("good", "bad"), [("north", "south"), ("south", "north")])
def test_q_learning_values_a_link_for_what_lies_two_steps_ahead(good, bad):
    def gateway(pages, number):
        pages.add(f"{number}/1", TRAINS, (f"{number}/2", "bird")).add(f"{number}/2", BIRDS)
        return f"{number}/1", good

    def dead_end(pages, number):
        return f"{number}/3", bad

    pages, seeds = lessons(gateway, dead_end)
    first = after_lessons("q-learning", pages, seeds, [("98", "north"), ("99", "south")])[0]
    assert first == ("98" if good == "north" else "99")


@pytest.mark.parametrize(("good", "bad"), [(RECIPES, TRAINS), (TRAINS, RECIPES)])
def test_hmm_learns_which_kind_of_page_comes_before_the_topic(good, bad):
    pages, seeds = Pages(), []
    for number in range(5):
        pages.add(f"good{number}", good, f"bird{number}").add(f"bird{number}", BIRDS)
        pages.add(f"bad{number}", bad, f"dry{number}").add(f"dry{number}", "Granite and basalt are igneous rocks.")
        seeds += [f"good{number}", f"bad{number}"]
    first = crawl(pages, "hmm", seeds, {"clusters": 3})
    first.run()
    pages.add("a", RECIPES, "after-a").add("b", TRAINS, "after-b")
    second = Offline(pages, first.crawl.store, seeds=[SITE + "a", SITE + "b"])
    assert second.run()[2] == SITE + ("after-a" if good == RECIPES else "after-b")


@pytest.mark.parametrize(("url_text", "anchor_text"), [(BIRDS, TRAINS), (TRAINS, BIRDS)])
def test_rough_sets_trust_the_predictor_that_was_right(url_text, anchor_text):
    pages, seeds = lessons(page_behind("bird", url_text), page_behind("page", anchor_text, "bird"), 10)
    first = after_lessons("rough-sets", pages, seeds, ["bird/99", ("page/99", "bird")])[0]
    assert first == ("bird/99" if url_text == BIRDS else "page/99")


def test_a_reduct_keeps_only_the_columns_that_decide():
    table = np.random.default_rng(0).integers(0, 2, (200, 4))
    assert reduct(table, (table[:, 1] ^ table[:, 3]).astype(float), 0).tolist() == [1, 3]


def agents_after(text, count):
    pages = Pages()
    for step in range(8):
        pages.add(str(step), text, (str(step + 1), "bird nest"))
    run = crawl(pages, "infospiders", ["0"], {"cost": 0.5}, exclude="ul")
    while len(run.fetched) < count:
        run.step()
    return run.crawl.topics[0].strategy.state()["agents"]


def test_infospiders_breed_with_mutations_on_relevant_pages_and_starve_elsewhere():
    parent, child = agents_after(BIRDS, 4)
    assert parent["beta"] != child["beta"]
    assert [len(agents_after(TRAINS, pages)) for pages in (2, 3)] == [1, 0]


def test_an_infospider_walks_on_past_a_link_that_it_thought_better():
    pages = Pages().add("start", TRAINS, ("a", "bird nest"), ("b", "bird nest"))
    pages.add("a", TRAINS, "a1").add("b", TRAINS, "b1")
    assert order(pages, "infospiders", ["start"])[1:4] in (["a", "a1", "b"], ["b", "b1", "a"])


@pytest.mark.parametrize(("temperature", "cooling", "strays"), [(0, 1, False), (100, 1, True), (100, 1e-6, False)])
def test_annealing_takes_worse_links_only_while_it_is_hot(temperature, cooling, strays):
    pages = Pages()
    for step in range(6):
        pages.add(str(step), BIRDS, (str(step + 1), "bird"), *(f"worse{step}{side}" for side in "ab"))
    fetched = order(pages, "annealing", ["0"], {"temperature": temperature, "cooling": cooling}, max_pages=7)
    assert any(name.startswith("worse") for name in fetched) == strays


@pytest.mark.parametrize(("tunnel", "fetched"), [(0, ["weak"]), (1, ["1", "weak"]), (2, ["1", "2", "weak"])])
def test_annealing_tunnels_through_the_parent_concept_for_so_many_steps(tunnel, fetched):
    faint = " ".join(f"word{number}" for number in range(150))
    pages = Pages().add("faint", f"{faint} bird", "weak")
    for step in range(4):
        pages.add(str(step), "Every mammal is an animal.", (str(step + 1), "mammal"))
    options = {"temperature": 0, "tunnel": tunnel}
    assert order(pages, "annealing", ["0", "faint"], options, **ONTOLOGY)[2 : 2 + len(fetched)] == fetched


def test_crossover_favours_the_link_that_fit_pages_share():
    pages = Pages().add("a", BIRDS, "a1", "a2", "shared").add("b", BIRDS, "b1", "shared", "b2")
    for name in "cde":
        pages.add(name, TRAINS, "shared-by-the-unfit")
    fetched = order(pages, "genetic", "abcde", {"mutation": 0})
    assert (fetched[5], fetched[-1]) == ("shared", "shared-by-the-unfit")


@pytest.mark.parametrize("mutation", [0, 1])
def test_mutation_brings_in_a_far_link(mutation):
    pages = Pages().add("0", BIRDS, "dry").add("dry", TRAINS, "far").add("1", f"{BIRDS} {TRAINS}", "2")
    for step in range(2, 9):
        pages.add(str(step), BIRDS, str(step + 1))
    fetched = order(pages, "genetic", ["0", "1"], {"mutation": mutation, "population": 4, "content": 1})
    assert (fetched[-1] == "far") == (not mutation)


def test_ontology_orders_links_by_the_distance_of_their_concepts():
    names = ["mineral", "mammal", "feather", "信天翁", "seabird", "bird"]
    pages = Pages().add("start", TRAINS, *((str(place), name) for place, name in enumerate(names)))
    assert order(pages, "ontology", ["start"], keywords=None, **ONTOLOGY)[1:] == list("543210")
