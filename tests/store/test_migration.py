"""Stores that the release of format 1 wrote. tools/old_stores.py made them, and noted what it said of them."""

import json
import lzma
import subprocess
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock
from sqlalchemy import inspect

from focused import open_store
from focused.records.errors import FocusedError
from focused.store import Store, format2, migrations, schema
from tests.store.old_web import BIRD, CATALOGUE, FEEDERS, RAIL, SHOP, OldWeb, survey
from tests.store.test_privacy import open_to_others

FIXTURES = Path(__file__).parent / "format1"
RESOLVER = ("--set", "FOCUSED_DNS_RESOLVER=tests.scrapy_ext.resolver.ByName")
# These go by the day on which the question is asked.
NOT_COMPARED = {"deals": {"discount", "usual_price", "flags", "reasons"}, "search": {"score"}}

on_both = pytest.mark.parametrize("kind", ["sqlite", "postgres"])
in_a_folder = pytest.mark.parametrize("kind", ["sqlite"])


def unpacked(name):
    return lzma.decompress((FIXTURES / f"{name}.xz").read_bytes())


@pytest.fixture
def old(request, kind, tmp_path):
    """The address of a store that nothing has opened since that release."""
    if kind == "sqlite":
        with tarfile.open(FIXTURES / "sqlite.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
        yield str(tmp_path / "store")
    else:
        server = request.getfixturevalue("postgres")
        command = [server.programs / "psql", "-X", "-1", "-v", "ON_ERROR_STOP=1", database := server.new_database()]
        subprocess.run([*command, "-f", "-"], input=unpacked("postgres.sql"), check=True, stdout=subprocess.DEVNULL)
        yield database
        server.drop_database(database)


@pytest.fixture
def web():
    web = OldWeb(day=1)
    with closing(web.site):
        yield web


def shape(address):
    with Store.open(address, create=True) as store, store.read() as db:
        inspector = inspect(db.connection)
        return {
            table: (
                {(each["name"], str(each["type"]), each["nullable"]) for each in inspector.get_columns(table)},
                {(each["name"], *each["column_names"]) for each in inspector.get_indexes(table)},
            )
            for table in inspector.get_table_names()
        }


def with_intended_changes(said):
    for name in ("changes", "versions", "bodies"):  # a form's results are `noindex`, and are no longer listed
        said[name] = [row for row in said[name] if not row["url"].startswith(f"{CATALOGUE}/search")]
    for row in said["links"]:  # a soft 404 gets another chance
        row["problem"] = None if row["problem"] == "soft 404" else row["problem"]
    for topic in (each for row in said["why"] for each in row["topics"]):  # the next crawl gathers it anew
        topic["evidence"] = []
        if topic["topic"] == "kettles" and topic["verdict"] and not topic["verdict"]["relevant"]:
            topic["note"] = "it lacks a mark that the topic requires"
    for row in (row for name in said if name.startswith("pages of") for row in said[name]):
        # Lists of English words, which that release took for other languages. One still is.
        if row["language"] not in ("en", "zh", None) and row["url"] != f"{RAIL}/":
            row["language"] = "en"
    said["status"][0]["queued"] += said["status"][0]["skipped"].pop("soft 404")
    return said


@on_both
def test_the_commands_say_what_they_said_before(old, kind, focused, tmp_path):
    before = with_intended_changes(json.loads(unpacked(f"{kind}.json")))
    now = survey(lambda *arguments: focused(*arguments, env={"XDG_CACHE_HOME": str(tmp_path)}), old, tmp_path)
    for name, rows in before.items():
        fields = {field for row in rows for field in row} - NOT_COMPARED.get(name, set())  # there may be new ones
        then, today = ([{field: row.get(field) for field in fields} for row in each] for each in (rows, now[name]))
        if name == "links":  # that release gave them in the database's order
            then, today = (sorted(each, key=lambda row: row["page"]) for each in (then, today))
        assert rows and today == then, name


@on_both
def test_the_crawl_goes_on(old, web, focused):
    def run(*arguments):
        web.log.clear()
        focused(*arguments, "--store", old, "--delay", 0, *RESOLVER, env=web.env).ok()
        return set(web.paths())

    with open_store(old) as store:
        stored, items = {row["url"] for row in store.changes()}, store.items()
        pruned = {url for url in stored if store.body(url) is None}
    asked = run("crawl", "--spider", "tests.spiders.shop.ShopSpider", "--seeds", f"{FEEDERS}/")
    asked |= run("crawl", "--spider", "topic")
    assert asked & stored <= pruned
    assert not [url for url in asked if "ads.test" in url or "spam.test" in url or "private" in url]
    with open_store(old) as store:
        new = {row["url"] for row in store.changes()} - stored
        assert {f"{BIRD}/more/{n}" for n in range(6)} - stored <= new and f"{BIRD}/flight" in new
        assert sorted(item["name"] for item in store.items() if "stock" in item) == [f"feeder {n}" for n in range(4)]
        assert len(store.items()) > len(items)
        assert not store.page(f"{BIRD}/kite", "birds")["relevant"], "the label holds"
        assert store.page(f"{RAIL}/1", "trains")["relevant"] and not store.page(f"{BIRD}/more/5", "trains")["relevant"]
        last = max(row["sequence"] for row in store.changes())
    web.pages[f"{BIRD}/swift"] = web.pages[f"{BIRD}/swift"].replace("</p>", " A wryneck has taken its nest box.</p>")
    assert f"{BIRD}/visit?session_id=7" in run("refresh", "--all")
    assert [asked.headers.get("if-none-match") for _, asked in web.log if "tagged" in asked.path] == ['"1"']
    with open_store(old) as store:
        # A refresh runs the latest spider, and this one reads no offers from the shop's pages.
        changes = [(row["change"], row["url"]) for row in store.changes(last) if not row["url"].startswith(SHOP)]
        assert changes == [("changed", f"{BIRD}/swift")]


@on_both
def test_a_migration_that_breaks_off_changes_nothing_and_the_next_gives_the_present_tables(
    old, kind, request, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(format2, "STEPS", [*format2.STEPS, lambda _: 1 / 0])
        Store.open(old)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "VERSION", 1)
        patch.setattr(migrations, "STEPS", {})
        patch.setattr(migrations, "has_every_table", lambda _: True)
        assert "topic_layers" not in shape(old)
    new = tmp_path / "new" if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
    assert shape(old) == shape(new)


@in_a_folder
def test_it_becomes_private(old):
    assert {"store.sqlite", "state.json"} <= set(open_to_others(Path(old)))
    Store.open(old).close()
    assert open_to_others(Path(old)) == []


@in_a_folder
def test_it_is_not_migrated_under_a_running_crawl(old):
    with FileLock(Path(old, "crawl.lock")), pytest.raises(FocusedError, match="an earlier release is crawling"):
        Store.open(old)
