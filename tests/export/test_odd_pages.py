"""No page stops an export, and one that was cut says so everywhere."""

import csv
import json

import pytest
from pyarrow.parquet import read_table

from focused import open_store
from focused.demo.server import Answer
from focused.pages.limits import MAX_CHARACTERS
from focused.pages.parse import parse
from focused.records.page import Download
from tests.harness import BIRDS, html
from tests.pdfs import pdf

pytestmark = pytest.mark.one_database

DOCTYPES = ['html SYSTEM "about:legacy-compat"', 'HTML PUBLIC "-//W3C//DTD HTML 4.01//EN"', "", "svg", 'html PUBLIC ""']
SPANS = "<table>" + ("<tr>" + "<td colspan=1000 rowspan='65534'>wren" * 30) * 100 + "</table>"


def test_odd_pages_are_inspected_and_exported(serve, crawl, focused, address, tmp_path):
    pages = {f"/{n}": f"<!DOCTYPE {each}><title>Bird {n}</title><p>hello" for n, each in enumerate(DOCTYPES)}
    pages |= {"/spans": html("Spans", f"hello {BIRDS * 6}</p>{SPANS}<p>"), "/deep": "<blockquote>" * 3000 + "hello"}
    web = serve(pages | {"/": html("Home", f"hello {BIRDS}", *pages)})
    crawl(web.url()).ok()
    for name in ("all.jsonl", "all.md"):
        focused("export", "--all", "--store", address, "--output", name).ok()
    rows = [json.loads(line) for line in (tmp_path / "all.jsonl").open()]
    assert len(rows) == len(web.pages) and all("hello" in row["text"] and not row["truncated"] for row in rows)
    assert (tmp_path / "all.md").read_text().count("| wren ") == 3000
    (tmp_path / "page.html").write_text(pages["/0"])
    assert focused("inspect", "page.html", "--json").ok().rows()[0]["text"] == "hello"
    with open_store(address) as store:
        assert store.page(web.url("/0"))["text"] == "hello"


def test_a_long_pdf_is_whole_or_marked():
    whole = parse(Download("http://example.org/", 200, {}, pdf(BIRDS, copies=600)))
    assert whole.text.count(BIRDS) == 600 and not whole.truncated
    assert parse(Download("http://example.org/", 200, {}, pdf(*[BIRDS] * 45, copies=600))).truncated


def test_a_cut_page_is_marked_in_every_output(serve, start, focused, address, tmp_path):
    text = f"Notes\n{BIRDS}{' ' * MAX_CHARACTERS}the end"
    web = serve({"/": Answer(text, headers={"Content-Type": "text/plain"})})
    flags = ["-a", "keywords=bird", "-a", f"seeds={web.url()}", "-a", f"store={address}", "-a", "delay=0"]
    start("scrapy", "crawl", "topic", *flags, "-O", tmp_path / "feed.jsonl").wait().ok()
    for ending in ("jsonl", "csv", "parquet", "md"):
        focused("export", "--store", address, "--output", f"pages.{ending}").ok()
    (tmp_path / "notes.txt").write_text(text)
    with open_store(address) as store:
        rows = [store.page(web.url()), *read_table(tmp_path / "pages.parquet").to_pylist()]
    rows += [json.loads((tmp_path / name).read_text()) for name in ("feed.jsonl", "pages.jsonl")]
    rows += focused("search", "--store", address, "plumage", "--json").rows()
    rows += focused("inspect", "notes.txt", "--json").rows()
    assert [row["truncated"] for row in rows] == [True] * 6
    assert next(csv.DictReader((tmp_path / "pages.csv").open()))["truncated"].lower() == "true"
    assert "- truncated: True" in (tmp_path / "pages.md").read_text()
    assert "(truncated)" in focused("search", "--store", address, "plumage").out
