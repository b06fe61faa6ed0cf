import os

import pytest

from focused.store import Store
from tests.harness import BIRDS, html


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(folder):
    return [path.name for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]


def test_only_the_owner_can_read_a_store_or_its_copy(serve, focused, tmp_path):
    web, meanwhile = serve(), []
    web.pages["/"] = lambda _: meanwhile.append(open_to_others(tmp_path / "store")) or html("Home", BIRDS)
    focused("crawl", "--keywords", "bird", "--seeds", web.url(), "--store", "store", "--delay", 0).ok()
    assert focused("search", "bird", "--store", "store", "--json").ok().rows()
    focused("copy", "store", "copy").ok()
    assert meanwhile == [[]]
    assert open_to_others(tmp_path / "store") == open_to_others(tmp_path / "copy") == []


def test_the_users_own_files_beside_a_store_keep_their_modes(tmp_path):
    (tmp_path / "mine/search").mkdir(parents=True)
    (tmp_path / "mine/notes.txt").touch()
    with Store.open(tmp_path / "mine", create=True):
        assert sorted(open_to_others(tmp_path / "mine")) == ["mine", "notes.txt", "search"]
