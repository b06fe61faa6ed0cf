import json
import shutil
import subprocess
import sys

import pytest
from warcio import ArchiveIterator

from focused.demo.server import Answer
from focused.service.export import write_pages
from focused.service.selection import Selection
from tests.harness import BIRDS, Offline, html


@pytest.fixture
def archive(focused, address, tmp_path):
    """The records after the first, with their blocks, once warcio has checked and indexed them."""

    def archive():
        focused("export", "--store", address, "-o", path := tmp_path / "p.warc.gz").ok()
        checked, index = (
            subprocess.check_output([sys.executable, "-m", "warcio.cli", *command, path], text=True)
            for command in (["check", "-v"], ["index"])
        )
        with path.open("rb") as file:
            records = [(each.rec_headers, each.raw_stream.read()) for each in ArchiveIterator(file, True)]
        assert checked.count("digest pass") == len(records) == len(list(map(json.loads, index.splitlines())))
        return records[1:]

    return archive


def test_redirects_and_the_bytes_of_headers(serve, crawl, archive):
    names = {"X-Utf": "候鸟".encode(), "X-Gbk": "候鸟".encode("gbk")}
    headers = {name: value.decode("latin-1") for name, value in names.items()}
    web = serve({"/c": Answer(html("Bird", BIRDS), headers=headers)})
    web.pages["/a"] = Answer("Moved", 301, {"Location": "/b", "Set-Cookie": "sid=secret"})
    web.pages["/b"] = '<meta http-equiv="refresh" content="0; url=/c">'
    crawl(web.url("/a")).ok()
    records = archive()
    assert [fields["WARC-Target-URI"] for fields, _ in records] == [web.url(path) for path in ("/a", "/b", "/c")]
    moved, refresh, page = (block for _, block in records)
    assert moved.startswith(b"HTTP/1.1 301 ") and moved.endswith(b"\r\nLocation: /b\r\n\r\nMoved")
    assert refresh.endswith(web.pages["/b"].encode()) and b"secret" not in moved
    assert all(b"\r\n%s: %s\r\n" % (name.encode(), value) in page for name, value in names.items())


@pytest.mark.skipif(shutil.which("chromium") is None, reason="there is no Chromium on the PATH")
def test_a_rendering_is_a_conversion_of_the_response(serve, crawl, archive):
    shell = '<title>Birds</title><div id="root"></div><script>fetch("/data").then(r => r.text())'
    shell += ".then(t => { root.innerHTML = t })</script>"
    web = serve({"/": Answer(shell, headers={"ETag": '"1"'}), "/data": f"<p>{BIRDS}</p>"})
    crawl(web.url(), "--render").ok()
    (response, sent), (conversion, rendered) = archive()
    assert (response["WARC-Type"], conversion["WARC-Type"]) == ("response", "conversion")
    assert sent.endswith(b'ETag: "1"\r\n\r\n' + shell.encode()) and BIRDS.encode() in rendered
    assert conversion["WARC-Refers-To"] == response["WARC-Record-ID"]


def test_a_page_whose_text_was_cut_says_so(store, tmp_path):
    page = html("Bird", BIRDS, *(f"http://b.test/{n}" for n in range(20_001)))
    Offline(
        {"http://a.test/": page}, store, keywords="bird", seeds="http://a.test/", max_depth=0, page_types="list"
    ).run()
    with store.read() as db:
        assert write_pages(tmp_path / "p.warc", db, Selection()) == 1
    assert b"\r\n\r\ntruncated: true\r\n" in (tmp_path / "p.warc").read_bytes()
