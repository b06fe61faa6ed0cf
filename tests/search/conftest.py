import pytest

from focused.service.search import Filters, PageSearch
from tests.harness import Offline


@pytest.fixture
def fill(store):
    """fill({url: html}) crawls those pages for birds, into the test's store."""

    def fill(pages, **arguments):
        Offline(pages, store, **{"keywords": "bird,nest,plumage", "seeds": list(pages)} | arguments).run()

    return fill


@pytest.fixture
def engine(store, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return PageSearch(store)


@pytest.fixture
def titles(engine):
    return lambda query, **filters: [hit.title for hit in engine.search(query, Filters(**filters)).hits]
