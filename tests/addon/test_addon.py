"""The same spiders with the add-on and without."""

import json
import shutil
import time
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from focused.demo.server import Answer
from tests.harness import BIRDS, TRAINS, html

ADDON = ["-s", 'ADDONS={"focused.Addon": 100}', "-s", "FOCUSED_TOPIC=birds.toml"]
JSON = {"Content-Type": "application/json"}


def members(title, *links):
    return lambda asked: html(title, BIRDS, *links) if "id=ann" in asked.headers.get("cookie", "") else html("Log in")


@pytest.fixture
def web(serve, tmp_path):
    shutil.copytree(Path(__file__).with_name("project"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "birds.toml").write_text('keywords = ["bird", "nest"]')
    Image.new("RGB", (9, 9)).save(picture := BytesIO(), "png")
    web = serve({f"/{name}.png": Answer(picture.getvalue(), headers={"Content-Type": "image/png"}) for name in "ab"})
    web.pages |= {f"/moved/{n}": Answer(status=302, headers={"Location": "/target"}) for n in (1, 2, 3)}
    web.pages |= {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": html("Home", "Hello", "/train", ("/nest", "bird nest"), "/private", "/gone", "/none"),
        "/train": html("Train", TRAINS, "/"),
        "/nest": html("Bird nest", BIRDS, "/", "/egg"),
        "/egg": html("Egg", ""),
        "/none": html("404", "Page not found"),
        "/sitemap.xml": "<urlset>{}</urlset>".format(
            "".join(f"<url><loc>{web.url(p)}</loc></url>" for p in ("/nest", "/egg"))
        ),
        "/api": Answer("[1]", headers=JSON),
        "/target": Answer("[2]", headers=JSON),
        "/slow": lambda _: time.sleep(1) or "late",
        "/broken": Answer(status=500),
        "/script": "<body><script>document.write('<b>made</b>')</script>",
        "/login": lambda asked: (
            Answer(status=302, headers={"Location": "/m/1", "Set-Cookie": "id=ann"})
            if b"s3cret" in asked.body
            else html("Form")
        ),
        "/m/1": members("One", "/m/2", "/m/3"),
        "/m/2": members("Two"),
        "/m/3": members("Three"),
    }
    return web


@pytest.fixture
def scrapy(web, start, tmp_path):
    def begin(spider, *flags, output="out.jsonl"):
        env = {"SITE": web.origin, "CHROMIUM": shutil.which("chromium") or ""}
        command = start("scrapy", "crawl", spider, "-O", output, *flags, env=env)

        def finish():
            finish.log = command.wait().err
            return sorted(map(json.loads, (tmp_path / output).read_text().splitlines()), key=str)

        return finish

    return begin


@pytest.mark.parametrize(
    ("spider", "count"), [("tutorial", 6), ("rules", 4), ("mapped", 2), ("api", 10), ("member", 3), ("scripted", 1)]
)
def test_it_gives_the_same_items(scrapy, spider, count):
    if spider == "scripted" and not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    stock, ours = scrapy(spider, output="stock.jsonl"), scrapy(spider, *ADDON)
    assert ours() == stock() and len(stock()) == count and "Traceback" not in ours.log, ours.log


def test_a_resumed_crawl_logs_in_again_and_its_feed_is_whole(scrapy, web, tmp_path):
    assert len(scrapy("member", *ADDON, "-s", "FOCUSED_MAX_PAGES=2")()) == 1
    assert [item["loud"] for item in scrapy("member", *ADDON)()] == ["ONE", "THREE", "TWO"]
    assert not any(b"s3cret" in file.read_bytes() for file in (tmp_path / "crawls/member-birds").glob("*.*"))


def test_a_pipelines_downloads_keep_to_robots_and_the_delay(scrapy, web):
    (item,) = scrapy("pictures", *ADDON, "-s", "DOWNLOAD_DELAY=0.2")()
    assert len(item["images"]) == 2 and "/private.png" not in web.paths() and min(web.gaps()) > 0.19


def test_verdicts_order_the_links_and_choose_the_items_and_a_refresh_runs_the_pipelines(scrapy, web, focused):
    items = scrapy("aware", *ADDON, "-s", "FOCUSED_RELEVANT_ONLY=1", "-s", "DEPTH_LIMIT=1")()
    assert web.paths()[1] == "/nest" and "/egg" not in web.paths()
    assert (
        [item for item in items if item["relevant"]]
        == items
        == [{"name": "Bird nest", "relevant": True, "loud": "BIRD NEST"}]
    )
    web.pages["/nest"] += "<!-- the same page -->"
    focused("refresh", "--all", "-s", "FOCUSED_RELEVANT_ONLY=1", env={"SITE": web.origin}).ok()
    assert {row["change"] for row in focused("changes", "--json", "--all").ok().rows()} == {"new"}


def test_a_setting_that_cannot_hold_is_refused_by_name(web, start):
    done = start("scrapy", "crawl", "rules", *ADDON, "-s", "DUPEFILTER_CLASS=x.Y", env={"SITE": web.origin}).wait()
    assert done.status and "DUPEFILTER_CLASS cannot be used" in done.err and not web.log
