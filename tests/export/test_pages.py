import gzip
import json
import subprocess
import sys

import pytest
from pyarrow.parquet import read_table
from warcio import ArchiveIterator

from focused.demo.server import Answer
from focused.export.formats import write_rows
from focused.export.rows import field_types
from focused.records.errors import FocusedError
from focused.service.export import write_pages
from focused.service.selection import Selection
from tests.harness import BIRDS, Offline, html

ARTICLE = f"""<html><head><title>Bird [nest]</title></head><body><article><p>{BIRDS} {BIRDS}</p><h2>Eggs</h2>
<p>{BIRDS} &lt;script&gt;alert(1)&lt;/script&gt; ![x](http://a.test/x.png)</p>
<ul><li>Heron eggs</li><li>Gull eggs</li></ul>
<table><tr><th>Bird</th><th>Eggs</th></tr><tr><td>Heron</td><td>4</td></tr></table><pre><code>a = nest[0]
b = "```"</code></pre></article></body></html>"""


@pytest.fixture
def export(store, tmp_path):
    Offline({"http://a.test/": ARTICLE}, store, keywords="bird,nest", seeds="http://a.test/").run()

    def export(name):
        with store.read() as db:
            assert write_pages(tmp_path / name, db, Selection()) == 1
        return tmp_path / name

    return export


def test_parquet_has_the_same_rows_as_json(export):
    assert read_table(export("p.parquet")).to_pylist() == [json.loads(export("p.jsonl").read_text())]


def test_items_of_mixed_types_in_parquet(tmp_path):
    rows = [{"price": 1, "tags": ["a"], "odd": 1}, {"price": 2.5, "odd": {"a": 1}, "none": None}]
    write_rows(tmp_path / "i.parquet", rows, field_types(rows))
    assert read_table(tmp_path / "i.parquet").to_pydict() == {
        "price": [1, 2.5],
        "tags": [["a"], None],
        "odd": ["1", '{"a": 1}'],
        "none": [None, None],
    }


def test_markdown_keeps_the_structure_and_text_stays_text(export):
    text = export("p.md").read_text()
    assert text.startswith("# Bird \\[nest\\]\n\n- url: <http://a.test/>")
    for part in ("\n## Eggs\n", "- Heron eggs\n- Gull eggs", "| --- | --- |\n| Heron | 4 |", "````\na = nest[0]\n"):
        assert part in text
    assert "\\<script>" in text and "!\\[x\\]" in text


def test_an_unknown_format_leaves_the_file_alone(export, tmp_path):
    (tmp_path / "p.doc").write_text("mine")
    with pytest.raises(FocusedError, match=r"\.warc\.gz"):
        export("p.doc")
    assert (tmp_path / "p.doc").read_text() == "mine"


def test_warc_headers_agree_with_the_decoded_body(serve, crawl, focused, address, tmp_path):
    body = html("鸟巢 bird nest", BIRDS).encode("gbk")
    headers = {"Content-Type": "text/html; charset=gbk", "Content-Encoding": "gzip", "X-Name": "caf\xe9"}
    web = serve({"/": Answer(gzip.compress(body), headers=headers)})
    crawl(web.url()).ok()
    for name in ("p.warc", "p.warc.gz"):
        focused("export", "--store", address, "-o", name).ok()
        check = [sys.executable, "-m", "warcio.cli", "check", "-v", tmp_path / name]
        assert subprocess.check_output(check, text=True).count("digest pass") == 2
        with (tmp_path / name).open("rb") as file:
            record = next(each for each in ArchiveIterator(file) if each.rec_type == "response")
            assert (record.rec_headers["WARC-Target-URI"], record.raw_stream.read()) == (web.url(), body)
        assert (record.http_headers["content-length"], record.http_headers["content-encoding"]) == (
            str(len(body)),
            None,
        )
