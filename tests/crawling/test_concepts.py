import shutil
from pathlib import Path

import pytest

from focused.store import Store
from tests.harness import TRAINS, html

pytestmark = pytest.mark.one_database

ONTOLOGY = Path(__file__).parents[1] / "topics" / "birds.ttl"


@pytest.mark.parametrize("flags", [[], ["--classifier", "ontology-net", "--strategy", "ontology"]])
def test_concepts_alone_make_a_topic_that_outlives_its_file(serve, focused, address, status, tmp_path, flags):
    web = serve({f"/{number}": html(f"Train {number}", TRAINS, f"/{number + 1}") for number in range(12)})
    web.pages["/12"] = html("Albatross", "The albatross is a seabird, and the largest bird that flies.", "/13")
    web.pages["/13"] = html("信天翁", "信天翁是最大的鸟类。信天翁生活在海上。")
    shutil.copy(ONTOLOGY, tmp_path / "o.ttl")
    topic = ["--ontology", "o.ttl", "--concepts", "Bird", "--seeds", web.url("/0"), *flags]
    focused("crawl", *topic, "--store", address, "--delay", 0, "--max-pages", 2).ok()
    (tmp_path / "o.ttl").unlink()
    focused("crawl", "--store", address, "--delay", 0).ok()
    assert (status()["fetched"], status()["relevant"]) == (14, 2)


def test_a_mistake_is_named_before_a_store_is_made(serve, focused, address):
    focused("crawl", "--concepts", "bird", "--seeds", serve().url(), "--store", address).refused("an ontology")
    assert not Store.exists(address)


def test_inspect_judges_by_concepts(focused, tmp_path):
    (tmp_path / "t.toml").write_text(f"ontology = '{ONTOLOGY}'\nconcepts = ['bird']")
    (tmp_path / "p.html").write_text(html("Albatross", "The albatross is a seabird."))
    assert focused("inspect", "p.html", "--topic", "t.toml", "--json").ok().rows()[0]["verdict"]["relevant"]
