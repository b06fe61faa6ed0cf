import csv
import gzip
from zipfile import ZipFile

import pytest

from focused.demo.server import Answer
from focused.features.media.crawl_hook import MOST_A_PAGE
from focused.features.media.reasons import TOO_MANY
from tests.harness import BIRDS, TRAINS, Offline, html

HOSTILE = "/..%2F..%2F.profile%00.jpg"


def file(body, content_type="image/jpeg", **headers):
    return Answer(body, headers={"Content-Type": content_type} | headers)


@pytest.fixture
def exported(focused, address, tmp_path):
    """Each URL's path with its bytes, and the index."""

    def exported():
        focused("export", "--store", address, "--media", "--output", "media.zip").ok()
        with ZipFile(tmp_path / "media.zip") as archive:
            rows = list(csv.DictReader(archive.read("index.csv").decode("utf-8-sig").splitlines()))
            assert set(archive.namelist()) == {"index.csv", *(row["file"] for row in rows)}
            return {row["url"].split("/", 3)[3]: archive.read(row["file"]) for row in rows}, rows

    return exported


def test_media_of_relevant_pages_are_kept_within_limits(serve, crawl, status, exported):
    elsewhere = serve({"/robots.txt": "User-agent: *\nDisallow: /private", "/moved.jpg": file(b"moved")})
    images = ["/heron.jpg", HOSTILE, "/old.jpg", "/big.jpg", "/bomb.jpg", "/trains", elsewhere.url("/private.jpg")]
    shown = "".join(f'<img src="{url}" alt="=1+1">' for url in images) + '<video src="/a.mp4"></video>'
    web = serve(
        {
            "/": html("Birds", f'{BIRDS}{shown}<audio src="/song"></audio>', "/trains"),
            "/trains": html("Trains", f'{TRAINS}<img src="/train.jpg">'),
            "/heron.jpg": file(b"heron"),
            HOSTILE: file(b"heron", **{"Content-Disposition": 'attachment; filename="../a.sh"'}),
            "/old.jpg": Answer(status=301, headers={"Location": elsewhere.url("/moved.jpg")}),
            "/big.jpg": file(b"x" * 2000),
            "/bomb.jpg": file(gzip.compress(b"x" * 2000), **{"Content-Encoding": "gzip"}),
            "/song": file(b"song", "audio/mpeg"),
        }
    )
    crawl(web.url(), "--media", "Images, audio", "--max-media-size", "1KB", "--delay", 0.05).ok()
    assert set(web.paths()) == set(web.pages) and elsewhere.paths() == ["/moved.jpg"] and min(web.gaps()) >= 0.05
    counts = status()
    assert (counts["fetched"], counts["media"], counts["queued"]) == (2, 4, 0)
    assert counts["skipped"] == {"too large": 2, "not an image, audio or video": 1, "forbidden by robots.txt": 1}
    files, rows = exported()
    assert files == {"heron.jpg": b"heron", HOSTILE[1:]: b"heron", "moved.jpg": b"moved", "song": b"song"}
    assert rows[0]["file"] == rows[1]["file"] and rows[1]["file"][6:-4].isalnum()
    assert (rows[0]["description"], rows[0]["page"], rows[3]["file"][-4:]) == ("'=1+1", web.url(), ".mp3")


def test_media_can_be_asked_for_later_and_share_the_budget(serve, crawl, focused, address, status, exported):
    pictures = {f"/{n}.jpg": file(b"%d" % n * 50 * n) for n in range(1, 5)}
    shown = "".join(f'<img src="{path}">' for path in pictures)
    web = serve({"/": html("Birds", BIRDS + shown, "/1.jpg", "/download"), "/download": file(b"x")} | pictures)
    crawl(web.url()).ok()
    assert web.paths() == ["/", "/download"] and status()["skipped"] == {"not a web page": 1}
    focused("export", "--store", address, "--media", "--output", "media.zip").refused("crawl with --media")
    crawl(web.url(), "--media", "image", "--max-media-size", 180, "--max-pages", 1).ok()
    assert status()["media"] == 1
    asked = len(web.paths())
    crawl(web.url(), "--media", "none").ok()
    assert len(web.paths()) == asked
    crawl(web.url(), "--media", "all", "--max-media-size", "").ok()
    focused("refresh", "--store", address, "--all", "--delay", 0).ok()
    assert len(exported()[0]) == 4 and [web.paths().count(f"/{n}.jpg") for n in (1, 2, 3)] == [1, 1, 1]


def test_pruning_drops_the_media_of_pages_that_are_no_longer_relevant(serve, crawl, focused, address, status):
    web = serve({"/": html("Birds", f'{BIRDS}<img src="/a.jpg">'), "/a.jpg": file(b"a")})
    crawl(web.url(), "--media", "image").ok()
    focused("prune", "--store", address).ok()
    assert status()["media"] == 1
    crawl(web.url(), "--threshold", 1).ok()
    focused("prune", "--store", address).ok()
    assert status()["media"] == 0


@pytest.mark.parametrize(("flag", "value", "word"), [("--media", "pdf", "video"), ("--max-media-size", "1GB", "256")])
def test_bad_settings_are_refused(focused, flag, value, word):
    focused("crawl", "--keywords", "bird", flag, value).refused(word)


def test_what_a_gallery_has_too_many_is_counted_and_leaves_room_for_other_kinds(store, status):
    shown = "".join(f'<img src="/{n}.jpg">' for n in range(MOST_A_PAGE + 7)) + '<audio src="/a.mp3"></audio>'
    pages = {"http://a.org/": html("Birds", BIRDS + shown)}
    Offline(pages, store, keywords="bird,nest", seeds="http://a.org/", media="all", max_pages=1).run()
    found = status()
    assert found["links_not_queued"] == {TOO_MANY(MOST_A_PAGE).words(): 7} and found["queued"] >= MOST_A_PAGE + 1
