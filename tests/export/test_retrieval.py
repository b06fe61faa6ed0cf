import json
import re
from hashlib import sha256

import pytest

from focused.export import parallel
from focused.export.folder import file_name
from focused.export.rows import JudgedPage, best_pages
from tests.harness import Offline

pytestmark = pytest.mark.one_database

ENGLISH = "<p>The bird builds its nest in spring, and both of the parents feed the young until they can fly.</p>"
CHINESE = "<p>候鸟在春天回到湿地筑巢，雌鸟和雄鸟一起喂养雏鸟，直到它们学会飞行，到了秋天再一同南下。</p>"
WREN, CRANE, SOUP = "http://a.test/wren", "http://news.b.test/crane", "http://a.test/soup"


def article(title, body, day="2024-03-05"):
    return f'<title>{title}</title><meta property="article:published_time" content="{day}"><h1>{title}</h1>{body}'


PAGES = {
    WREN: article("Bird: wren --- <i>", ENGLISH + "<h2>Song</h2>" + ENGLISH * 3),
    CRANE: article("候鸟白鹤", CHINESE, "2020-01-01"),
    SOUP: article("Soup", "<p>Boil the lentils with an onion for an hour, and then add as much salt as you like.</p>"),
}


@pytest.fixture
def export(store, address, focused):
    Offline(PAGES, store, keywords="bird,nest,候鸟", seeds=list(PAGES)).run()
    return lambda output, *flags: focused("export", "--store", address, "--output", output, *flags)


def test_filters(export):
    for flags, urls in {
        "--site b.test": [CRANE],
        "--site A.test,b.test --language ZH-cn": [CRANE],
        "--all --language en --min-score 0.5": [WREN],
        "--all --page-type thread": [],
        "--all --page-type article --published-since 2024-03-05 --published-until 2024-03-05": [SOUP, WREN],
        "--until 2001-01-01": [],
    }.items():
        assert sorted(row["url"] for row in export("-", *flags.split()).ok().rows()) == urls, flags


def test_a_flag_that_cannot_be_used_is_refused(export):
    for flags, message in {
        "--page-type post": "they are article",
        "--language Klingon": "two letters",
        "--since soon": "not a date",
        "--items --site a.test": "--items or --site",
        "--chunk-size 5": "at least 50",
    }.items():
        export("-", *flags.split()).refused(message)


def test_chunks_are_numbered_and_hashed(export):
    rows = export("-", "--chunk-size", 150, "--site", "a.test").ok().rows()
    assert [row["index"] for row in rows] == list(range(len(rows))) and rows[-1]["headings"][-1] == "Song"
    assert all(len(row["markdown"]) <= 150 and row["url"] == WREN for row in rows)
    assert all(row["hash"] == sha256(row["markdown"].encode()).hexdigest() for row in rows)


def test_a_folder_has_a_file_for_each_page_and_loses_nothing_of_the_users(export, store, tmp_path):
    export("out/").ok()
    wren, crane, notes = (tmp_path / "out" / name for name in (file_name(WREN), file_name(CRANE), "notes.md"))
    _, head, body = wren.read_text().split("---\n", 2)
    fields = {name: json.loads(value) for name, value in (line.split(": ", 1) for line in head.splitlines())}
    assert fields["url"] == WREN and fields["hash"] == sha256(body.strip().encode()).hexdigest()
    notes.write_text("mine")
    wren.write_text(edited := wren.read_text() + "my remark")
    assert "edited" in export("out", "--site", "a.test").ok().err and crane.exists()
    Offline({WREN: PAGES[WREN]}, store, now=1_900_000_000.0, refresh="all").run()
    assert "Removed 1" in export("out/").ok().err
    assert sorted(path.read_text() for path in (tmp_path / "out").iterdir()) == [edited, "mine"]


def test_names_are_safe_and_differ():
    paths = ["", "../../etc/passwd", "CON", "con", "a%2F..%2Fb", "候鸟", "x" * 900, "?a=1", "?a=2"]
    names = {file_name(f"http://a.test/{path}") for path in paths}
    assert len(names) == len(paths) and all(re.fullmatch(r"[a-z0-9-]{1,110}\.md", name) for name in names)


def test_a_large_export_gives_the_same_rows_from_its_workers(store, monkeypatch):
    Offline(PAGES, store, keywords="bird,nest,候鸟", seeds=list(PAGES)).run()
    monkeypatch.setattr(parallel, "_LEAST_PAGES", 2)
    monkeypatch.setattr(parallel, "_BATCH", 1)
    with store.read() as db:
        pages = list(best_pages(db, include_irrelevant=True))
        assert list(parallel.for_each(JudgedPage.row, pages)) == [page.row() for page in pages]
