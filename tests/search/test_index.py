import pytest
from sqlalchemy import insert, update

from focused.records.urls import fingerprint
from focused.service.search import PageSearch
from focused.store.schema import pages, versions
from tests.harness import Offline, html

URL = "http://a.org/"


def test_it_follows_new_changed_and_gone_pages(fill, store, engine, titles):
    assert titles("heron") == []
    fill({URL: html("Notes", "A heron stood in the river.")})
    assert titles("heron") == ["Notes"]
    Offline({URL: html("Notes", "An egret flew over the hill.")}, store, now=1_900_000_000.0, refresh="all").run()
    assert (titles("heron"), titles("egret")) == ([], ["Notes"])
    with store.write() as db:
        gone = {"key": fingerprint(URL), "change": "gone", "fetched_at": 2e9, "status": 404, "headers": "{}"}
        db.connection.execute(insert(versions).values(gone))
        db.connection.execute(update(pages).values(gone=True))
    assert titles("egret") == [] and engine.index.searcher().num_docs == 0


def test_two_readers_share_the_work(fill, store, engine, titles):
    fill({URL: html("One", "A heron.")})
    assert titles("heron") == ["One"]
    fill({f"{URL}2": html("Two", "Another heron, far off.")})
    left = []
    assert len(PageSearch(store, left.append).search("heron").hits) == 2
    assert left == [1] and len(titles("heron")) == 2


@pytest.mark.parametrize("damaged", ["state.json", "meta.json", "*.idx", "*"])
def test_a_damaged_index_is_built_again(fill, store, engine, titles, damaged):
    fill({URL: html("Notes", "A heron.")})
    assert titles("heron") == ["Notes"]
    for file in list(engine.index.folder.glob(damaged)):
        file.unlink()
        file.write_bytes(b"[1]")
    assert [hit.title for hit in PageSearch(store).search("heron").hits] == ["Notes"]
