import json
import os
import socket
from itertools import pairwise
from urllib.parse import quote

import pytest
from pyftpdlib.handlers import FTPHandler, ThrottledDTPHandler
from warcio import ArchiveIterator

from focused.demo.server import Answer
from focused.pages.directories import read_names
from focused.records.reasons import TIMED_OUT, TOO_LARGE
from focused.records.urls import fingerprint
from focused.scrapy_ext.failures import BadUrl
from focused.scrapy_ext.handlers.ftp.answers import path_of
from tests.harness import BIRDS, html
from tests.scrapy_ext.ftp_server import FtpSite

pytestmark = pytest.mark.one_database


@pytest.fixture
def stored(focused, address, tmp_path):
    def stored():
        focused("export", "--store", address, "--all", "--output", "pages.jsonl").ok()
        return {row["url"]: row for row in map(json.loads, (tmp_path / "pages.jsonl").read_text().splitlines())}

    return stored


def test_a_site_is_crawled_and_revisited(tmp_path, serve, crawl, focused, address, status, stored):
    files = {
        "robots.txt": "User-agent: *\nDisallow: /private/\n",
        "private/a.html": html("Private"),
        "pub/heron #1.html": html("Heron", BIRDS, "x%0d%0aDELE%20a.html", "lost.html", "../private%2fa.html"),
        "pub/README": f"Notes\n\n{BIRDS}",
        "pub/候鸟.html": html("候鸟"),
        "pub/big.html": html("Big", "bird " * 3000),
        "pub/film.mp4": b"\0" * 100,
        "pub/deep/owl.html": html("Owl"),
    }
    with FtpSite(tmp_path / "ftp", files) as ftp:
        (ftp.root / "pub/deep/up").symlink_to("..")
        web = serve({"/files": Answer("", 302, {"Location": ftp.url("/pub")})})
        web.pages["/"] = html("Start", BIRDS, "/files", ftp.url("/private/a.html"))
        crawl(web.url(), "--set", "DOWNLOAD_MAXSIZE=9000").ok()
        pages, found = stored(), status()
        paths = ["", "heron%20%231.html", "README", quote("候鸟.html"), "deep/", "deep/owl.html"]
        assert set(pages) == {web.url(), *(ftp.url(f"/pub/{path}") for path in paths)}
        assert (
            pages[ftp.url("/pub/")]["title"] == "Index of /pub/" and "plumage" in pages[ftp.url("/pub/README")]["text"]
        )
        assert found["skipped"] == {"too large": 1, "forbidden by robots.txt": 1}
        assert found["failures"] == {"bad URL": 2, "HTTP 404": 1}
        assert not ftp.asked("DELE") and not {"/pub/big.html", "/pub/film.mp4"} & set(ftp.asked("RETR"))

        focused("export", "--store", address, "--all", "--output", "pages.warc").ok()
        with (tmp_path / "pages.warc").open("rb") as file:
            records = {
                each.rec_headers["WARC-Target-URI"]: (each.rec_type, each.raw_stream.read())
                for each in ArchiveIterator(file)
            }
        assert records[ftp.url("/pub/README")] == ("resource", files["pub/README"].encode())

        ftp.log.clear()
        (ftp.root / "pub/deep/owl.html").write_text(html("Barn owl", BIRDS))
        os.utime(ftp.root / "pub/deep/owl.html", (2e9, 2e9))
        (ftp.root / "pub/deep/new.html").write_text(html("New"))
        (ftp.root / "pub/候鸟.html").unlink()
        focused("refresh", "--store", address, "--all", "--delay", 0).ok()
        assert set(ftp.asked("RETR")) == {"/pub/deep/owl.html", "/pub/deep/new.html", "/pub/候鸟.html"}
        assert stored()[ftp.url("/pub/deep/owl.html")]["title"] == "Barn owl" and status()["gone"] == 1


def test_an_old_server_with_gbk_names_is_crawled_politely(tmp_path, crawl, stored):
    files = {"鸟类资料/候鸟的迁徙路线.html": html("候鸟", BIRDS), "鸟类资料/湿地保护区名录.html": html("湿地")}
    with FtpSite(tmp_path / "ftp", files, without=("MLSD", "SIZE", "MDTM", "OPTS"), encoding="gbk") as ftp:
        crawl(ftp.url("/鸟类资料/"), "--delay", 0.2).ok()
    assert {row["title"] for row in stored().values()} == {"Index of /鸟类资料/", "候鸟", "湿地"}
    transfers = [when for when, line in ftp.log if line.startswith(("RETR", "LIST"))]
    assert len(transfers) == 4 and min(later - earlier for earlier, later in pairwise(transfers)) >= 0.2
    assert len(ftp.asked("USER")) == 1


def test_the_limits_hold_for_a_server_that_tells_no_size_or_drips(tmp_path, crawl, store):
    class Slow(ThrottledDTPHandler):
        write_limit = 1024

    def hang(handler, path):
        return FTPHandler.ftp_RETR(handler, path) if not path.endswith("silent.html") else None

    big = FtpSite(tmp_path / "big", {"big.html": "bird " * 9000, "a.html": html("A")}, without=["SIZE"])
    slow = FtpSite(tmp_path / "slow", {"slow.html": "bird " * 1700}, dtp_handler=Slow, use_sendfile=False)
    with big, slow, FtpSite(tmp_path / "silent", {"silent.html": ""}, ftp_RETR=hang) as silent:
        seeds = [big.url("/big.html"), big.url("/a.html"), slow.url("/slow.html"), silent.url("/silent.html")]
        crawl(",".join(seeds), "--set", "DOWNLOAD_MAXSIZE=9000", "--set", "DOWNLOAD_TIMEOUT=1", "--max-time", 4).ok()
    with store.read() as db:
        reasons = [db.queue.entry(fingerprint(seed)).reason for seed in seeds]
    assert reasons == [TOO_LARGE, None, TIMED_OUT, TIMED_OUT]


def test_data_comes_from_the_checked_address_whichever_the_server_names(tmp_path, crawl, stored):
    with socket.create_server(("127.0.0.2", 0)) as decoy:
        traits = {"masquerade_address": "127.0.0.2", "passive_ports": [decoy.getsockname()[1]]}
        with FtpSite(tmp_path / "ftp", {"a.txt": BIRDS}, **traits) as ftp:
            crawl(ftp.url("/a.txt")).ok()
        decoy.setblocking(False)
        with pytest.raises(BlockingIOError):
            decoy.accept()
    assert list(stored()) == [ftp.url("/a.txt")]


@pytest.mark.parametrize("path", ["a%0D%0ADELE%20b", "a%0ab", "a%00", "%ff%f4", "a%2F..%2Fb", "a/%5C..%5Cb"])
def test_no_path_becomes_another_command(path):
    with pytest.raises(BadUrl):
        path_of(f"ftp://a.test/{path}")


@pytest.mark.parametrize(
    ("line", "name", "is_directory"),
    [
        ("-rw-r--r--   1 ftp ftp   1024 Jan  5 12:30 two  words.txt", "two  words.txt", False),
        ("drwxr-xr-x+  2 0 0 4096 3月 12  2019 2019 Jan 1 2020", "2019 Jan 1 2020", True),
        ("-rw-r--r-- 1 ftp 50 2048 Jan  5  2020 a.txt", "a.txt", False),
        ("lrwxrwxrwx 1 ftp 7 2020-01-05 12:30 latest -> v1.2", "latest", False),
        ("01-05-20  12:30PM       <DIR>          My Files", "My Files", True),
        ("01-05-2020  09:30AM            1,024 a.txt", "a.txt", False),
    ],
)
def test_listings_of_unix_and_windows_servers(line, name, is_directory):
    (found,) = read_names(f"total 8\r\ndrwxr-xr-x 2 0 0 4096 Jan 1 2019 ..\r\n{line}\r\n".encode(), is_mlsd=False)
    assert (found.name.decode(), found.is_directory) == (name, is_directory)
