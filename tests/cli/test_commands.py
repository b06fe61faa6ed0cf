import csv
import json

import pytest

from tests.harness import BIRDS, TRAINS, html


@pytest.fixture
def web(serve):
    home = html("Home", TRAINS, "/bird", "/formula", "/missing", "/photo.png")
    return serve({"/": home, "/bird": html("Bird nest", BIRDS), "/formula": html("=cmd()\x1b[2J", f"{BIRDS} {TRAINS}")})


def test_status_and_export(web, crawl, focused, status, address, tmp_path):
    assert "\x1b" not in crawl(web.url()).ok().err
    found = status()
    assert [found[name] for name in ("fetched", "relevant", "queued", "failed")] == [3, 2, 0, 1]
    assert found["links_not_queued"] == {"not a web page": 1}
    assert "HTTP 404" in focused("status", "--store", address).ok().out
    focused("export", "--store", address, "--output", "all.jsonl", "--all").ok()
    rows = [json.loads(line) for line in (tmp_path / "all.jsonl").open()]
    assert [(row["url"], row["relevant"]) for row in rows] == [
        (web.url(p), p != "/") for p in ("/bird", "/formula", "/")
    ]
    focused("export", "--store", address, "--output", "kept.CSV").ok()
    titles = [row["title"] for row in csv.DictReader((tmp_path / "kept.CSV").open(encoding="utf-8-sig"))]
    assert titles == ["Bird nest", "'=cmd()\ufffd[2J"]


def test_inspect_a_file_and_a_url(web, focused, tmp_path):
    (tmp_path / "train.html").write_text(html("Train", TRAINS, "http://example.org/"))
    file, url = focused("inspect", "train.html", web.url("/bird"), "--topic", "birds", "--json").ok().rows()
    assert (file["title"], file["verdict"]["relevant"], file["links"][0]["url"]) == (
        "Train",
        False,
        "http://example.org/",
    )
    assert BIRDS in url["text"] and url["verdict"]["relevant"]
    assert "bird" in [reason["word"] for reason in url["verdict"]["reasons"]]
    assert web.paths() == ["/bird"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["status", "--store", "nowhere"], "no store at nowhere"),
        (["crawl", "birds", "--max-pages", "many"], "max_pages"),
        (["crawl", "--colour"], "--colour"),
        (["crawl"], "name a topic"),
        (["inspect", "missing.html"], "missing.html"),
    ],
)
def test_mistakes_give_one_line(focused, arguments, cause):
    focused(*arguments).refused(cause)


def test_ready_topics_are_listed_and_printed(focused):
    assert "birds" in [row["name"] for row in focused("topics", "--json").ok().rows()]
    assert "候鸟" in focused("topics").ok().out
    assert focused("topics", "film").ok().out.startswith('name = "film"')
    focused("topics", "nothing").refused("birds")
