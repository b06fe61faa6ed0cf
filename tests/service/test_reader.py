import subprocess
import sys

import pytest

import focused
from tests.harness import BIRDS, TRAINS, Offline, html

PAGES = {"http://a.test/": html("Bird nest", BIRDS, "/train"), "http://a.test/train": html("Train", TRAINS)}


def test_it_reads_while_a_crawl_writes(store, address):
    store.claim()
    crawl = Offline(PAGES, store, keywords="bird,nest", seeds="http://a.test/")
    while not crawl.fetched:
        crawl.step()
    with focused.open_store(address) as reader:
        (first,) = reader.changes()
        assert reader.page("http://a.test/train") is None
        crawl.run()
        assert [(each["change"], each["title"]) for each in reader.changes(first["sequence"])] == [("new", "Train")]
        assert (reader.topics(), reader.status()["fetched"], reader.items()) == (["bird"], 2, [])
        assert [page["title"] for page in reader.pages()] == ["Bird nest"]
        assert [page["relevant"] for page in reader.pages(relevant_only=False)] == [True, False]
        assert TRAINS in reader.page("http://a.test/train#top")["text"]
        assert reader.body("http://a.test/") == PAGES["http://a.test/"].encode()
        with pytest.raises(focused.FocusedError, match="no topic"):
            reader.pages("fish")


def test_importing_the_commands_loads_nothing_heavy():
    heavy = {"sqlalchemy", "sklearn", "pyarrow"}
    code = f"import sys, focused.cli; focused.cli._add_commands(); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
