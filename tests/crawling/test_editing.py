import json

import pytest
from sqlalchemy import delete

from focused.crawling.setup.editing import save_plan
from focused.records.errors import FocusedError
from focused.store import schema
from focused.topics.plan import make_plan
from tests.harness import BIRDS, TRAINS, html

A, B = "https://a.test/", "https://b.test/"


@pytest.fixture
def tell(store):
    """tell(**arguments) saves them as a crawl would, and gives the store's topics by name."""

    def tell(defaults=None, **arguments):
        with store.write() as db:
            save_plan(db, make_plan({"store": "any"} | arguments, defaults))
            return {row.name: json.loads(row.definition) for row in db.topics.all()}

    return tell


def test_new_keywords_change_nothing_else(serve, focused, address, status, tmp_path):
    other = serve({"/": html("Heron", BIRDS)})
    web = serve({"/": html("Bird", BIRDS, other.url(), "/train"), "/train": html("Locomotive", TRAINS)})
    (tmp_path / "t.toml").write_text(f'keywords = "bird"\nseeds = "{web.url()}"\nblocked_domains = "{other.origin}"')
    focused("crawl", "t.toml", "--store", address, "--delay", 0).ok()
    focused("label", web.url(), "yes", "--store", address).ok()
    focused("crawl", "--store", address, "--keywords", "locomotive,railway", "--delay", 0).ok()
    assert (status()["topics"], status()["relevant"], other.log) == (["t"], 2, [])


def test_examples_alone_edit_a_stored_topic(serve, crawl, focused, address, store, tmp_path):
    web = serve({"/": html("Bird", BIRDS), "/train": html("Locomotive", TRAINS)})
    for name in ("yes", "no"):
        (tmp_path / f"{name}.txt").write_text(BIRDS if name == "yes" else TRAINS)
    crawl(web.url(), "--examples", "yes.txt").ok()
    (tmp_path / "yes.txt").unlink()
    focused("crawl", "--store", address, "--negative-examples", f"no.txt,{web.url('/train')}", "--delay", 0).ok()
    with store.read() as db:
        examples = {each.source: (each.relevant, each.text.split()[1]) for each in db.topics.examples("bird")}
    assert examples == {"yes.txt": (True, "bird")} | dict.fromkeys(["no.txt", web.url("/train")], (False, "locomotive"))
    focused("crawl", "--store", address, "--negative-examples", "missing.txt").refused("missing.txt")


def test_flags_outlast_an_edit_of_the_file(tell):
    file = 'name = "t"\nkeywords = "bird"\nthreshold = 0.4\nmax_depth = 3\nblocked_domains = ["a.test", "b.test"]'
    tell(topic=file, seeds=A, strategy="fish", threshold=0.9)
    tell(blocked_domains="a.test,b.test,c.test")
    edited = 'name = "t"\nkeywords = "heron"\nthreshold = 0.4\nblocked_domains = ["b.test", "d.test"]'
    assert tell(topic=edited)["t"] == {
        "name": "t",
        "keywords": ["heron"],
        "seeds": [A],
        "strategy": "fish",
        "threshold": 0.4,
        "blocked_domains": ["b.test", "d.test", "c.test"],
    }
    assert tell(topic='name = "t"\nkeywords = "heron"')["t"]["blocked_domains"] == ["c.test"]


def test_a_flag_adds_a_block_and_lifts_none(tell):
    tell(topic='name = "t"\nkeywords = "bird"\nblocked_domains = "a.test"', blocked_domains="b.test")
    assert tell(blocked_domains="c.test")["t"]["blocked_domains"] == ["a.test", "b.test", "c.test"]


def test_a_topic_of_format_1_keeps_what_its_file_does_not_say(tell, store):
    tell(topic='name = "t"\nkeywords = "bird"\nmax_depth = 3', blocked_urls="/ads")
    with store.write() as db:
        db.connection.execute(delete(schema.topic_layers))
    tell(topic='name = "t"\nkeywords = "heron"\nmax_depth = 3')
    assert tell(topic='name = "t"\nkeywords = "egret"')["t"] == {
        "name": "t",
        "keywords": ["egret"],
        "blocked_urls": ["/ads"],
    }


def test_flags_outlast_a_spiders_defaults(tell):
    spider = {"name": "feeders", "keywords": ["feeder"], "max_depth": 2}
    tell(spider, keywords="seed", blocked_domains="a.test")
    assert tell(spider | {"max_depth": 5}) == {
        "seed": {"name": "seed", "keywords": ["seed"], "max_depth": 5, "blocked_domains": ["a.test"]}
    }
    assert list(tell({"name": "baths", "keywords": ["bath"]})) == ["baths", "seed"]


def test_which_topic_flags_mean(tell):
    tell(keywords="bird", seeds=A)
    assert list(tell(keywords="heron", seeds=A)) == ["bird"]
    assert list(tell(keywords="train", seeds=B)) == ["bird", "train"]
    with pytest.raises(FocusedError, match="give --name: one of bird, train"):
        tell(keywords="egret")
    topics = tell(name="train", keywords="tram")
    assert [(each["keywords"], each["seeds"]) for each in topics.values()] == [(["heron"], [A]), (["tram"], [B])]


def test_an_empty_flag_takes_a_value_back(tell):
    tell(keywords="bird", max_depth=1, blocked_urls="x", strategy="shark", strategy_options='{"delta": 0.3}')
    topic = tell(max_depth="", blocked_urls="", strategy="fish")["bird"]
    assert (topic["max_depth"], topic["blocked_urls"], topic.get("strategy_options")) == (None, [], None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"model": "missing.npz"}, "missing.npz"),
        ({"model_classes": "yes"}, "without --model"),
        ({"concepts": "heron"}, "need an ontology"),
        ({"classifier": "whale"}, "whale"),
        ({"form_values": '{"year": 2020}'}, "without --fill-forms"),
        ({"max_media_size": "1MB"}, "without --media"),
        ({"keywords": ""}, "needs keywords"),
    ],
)
def test_a_flag_that_cannot_be_used_is_refused(tell, arguments, cause):
    before = tell(keywords="bird")
    with pytest.raises(FocusedError, match=cause):
        tell(**arguments)
    assert tell() == before
