import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from focused import open_store
from focused.demo.server import Answer
from focused.export.formats import write_rows
from focused.records.errors import FocusedError
from tests.harness import BIRDS, ROOT, Offline, html

pytestmark = pytest.mark.one_database

ROWS, LINE = [{"a": 1}], '{"a": 1}\n'


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def birds(store):
    pages = {"http://a.test/": html("候鸟 bird", BIRDS, "/a"), "http://a.test/a": html("Heron", f"A heron. {BIRDS}")}
    Offline(pages, store, keywords="bird,nest", seeds="http://a.test/").run()


@pytest.mark.parametrize("name", ["old.jsonl", "old.csv", "old.parquet"])
def test_no_rows_leave_a_file_as_it_was(tmp_path, name):
    path = tmp_path / name
    assert write_rows(path, [], ["a"]) == write_rows(path, [], ["a"]) == 0
    write_rows(path, ROWS, ["a"])
    before = path.read_bytes()
    with pytest.raises(FocusedError, match="stays as it was"):
        write_rows(path, [], ["a"])
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "command",
    ["export -o old.warc", "export -o old.md", "export --items -o old.csv", "links -o old.csv", "deals -o old.csv"],
)
def test_no_command_empties_a_file(store, focused, address, tmp_path, command):
    Offline({"http://a.test/": html("Trains", "Trains.")}, store, keywords="bird", seeds="http://a.test/").run()
    (path := tmp_path / command.split()[-1]).write_text("mine")
    focused(*command.split(), "--store", address).refused("nothing to write", path.name)
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("before", "private", "after"),
    [(0o600, False, 0o600), (0o664, False, 0o664), (0o644, True, 0o600), (0o640, True, 0o640)],
)
def test_a_link_stays_a_link_and_a_file_keeps_its_mode(tmp_path, before, private, after):
    (real := tmp_path / "real").write_text("old")
    real.chmod(before)
    (link := tmp_path / "link.jsonl").symlink_to("real")
    write_rows(link, ROWS, ["a"], private)
    assert link.is_symlink() and real.read_text() == LINE and mode(real) == after


def test_two_at_once_are_both_whole(tmp_path):
    halfway, path = Barrier(2, timeout=60), tmp_path / "out.jsonl"

    def rows(value):
        yield from [{"a": value}] * 5000
        halfway.wait()
        yield from [{"a": value}] * 5000

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda value: write_rows(path, rows(value), ["a"]), (1, 22))) == [10_000, 10_000]
    assert path.read_text() in (LINE * 10_000, '{"a": 22}\n' * 10_000)


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.jsonl")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_text)
        write_rows(pipe, ROWS, ["a"])
    assert read.result() == LINE and pipe.is_fifo()


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "link.jsonl"])
def test_standard_output(birds, focused, address, tmp_path, name):
    (tmp_path / "link.jsonl").symlink_to("/dev/stdout")
    assert len(focused("export", "--store", address, "-o", name).ok().rows()) == 2


def test_members_pages_are_for_the_owner_alone(serve, focused, address, tmp_path):
    def page(asked):
        token = asked.headers["x-key"]
        return Answer(html("Bird", f"{BIRDS} {token}", "/old"), headers={"Set-Cookie": "sid=5e55104a7c3b9d1f"})

    web = serve({"/": page, "/old": Answer(status=302, headers={"Location": "/", "Set-Cookie": "a=5e55104a7c3b9d1f"})})
    login = f'[[logins]]\nsite = "{web.origin}"\nheaders = {{X-Key = "$FOCUSED_LOGIN_KEY"}}'
    (tmp_path / "t.toml").write_text(f'keywords = ["bird"]\nseeds = ["{web.url("/old")}"]\n{login}')
    focused("crawl", "t.toml", "--store", address, "--delay", 0, env={"FOCUSED_LOGIN_KEY": "5e55104a7c3b9d2e"}).ok()
    for command, name in (("export", "p.warc"), ("export", "p.jsonl"), ("links", "l.csv")):
        focused(command, "--store", address, "-o", name).ok()
        written = (tmp_path / name).read_bytes()
        assert mode(tmp_path / name) == 0o600 and web.origin.encode() in written
        assert b"5e55104a" not in written


def test_a_noindex_page_is_in_no_output(serve, crawl, focused, address):
    hidden = Answer(html("Hidden birds", f"Secret. {BIRDS}", "/a"), headers={"X-Robots-Tag": "noindex"})
    web = serve({"/hidden": hidden, "/a": html("Heron", f"A heron. {BIRDS}", "/b"), "/b": html("Bird", BIRDS * 2)})
    crawl(web.url("/hidden")).ok()
    for command in ("changes --all", "hubs", "links", "export --all -o -", "search bird"):
        out = focused(*command.split(), "--store", address).ok().out
        assert web.url("/a") in out and "hidden" not in out.lower(), command
    with open_store(address) as store:
        assert [each["url"] for each in store.changes()] == [web.url("/a"), web.url("/b")]
        assert store.page(web.url("/hidden")) is store.body(web.url("/hidden")) is None


def test_output_is_utf8_whatever_the_locale(birds, address):
    def run(*arguments):
        env = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run([sys.executable, "-m", *arguments], env=env, cwd=ROOT, capture_output=True)

    changes = run("focused", "changes", "--store", address, "--json").stdout
    assert json.loads(changes.splitlines()[0])["title"] == "候鸟 bird"
    assert "湿地" in run("focused", "status", "--store", address, "--topic", "湿地").stderr.decode()
    assert "湿地" in run("scrapy", "crawl", "topic", "-a", "topic=湿地.toml").stderr.decode()
