import json
import socket

import pytest

from tests.harness import BIRDS, TRAINS, html

pytestmark = pytest.mark.one_database


def test_scrapy_crawl_writes_the_relevant_pages(serve, start, focused, address, tmp_path):
    web = serve({"/": html("首页", "欢迎来到这本杂志。", "/simplified", "/traditional", "/mixed", "/trains")})
    web.pages["/simplified"] = html("候鸟", "每到秋天，候鸟沿着海岸向南迁徙。")
    web.pages["/traditional"] = html("候鳥", "候鳥的遷徙路線很長。")
    web.pages["/mixed"] = html("Notes", f"{BIRDS} 这些候鸟正在迁徙。")
    web.pages["/trains"] = html("铁路", f"列车从车站出发。{TRAINS}")
    arguments = ["keywords=候鸟,迁徙", f"seeds={web.url()}", f"store={address}", "delay=0"]
    flags = [part for argument in arguments for part in ("-a", argument)]
    done = start("scrapy", "crawl", "topic", *flags, "-O", tmp_path / "birds.jsonl").wait().ok()
    rows = [json.loads(line) for line in (tmp_path / "birds.jsonl").open(encoding="utf-8")]
    assert {row["url"] for row in rows} == {web.url(path) for path in ("/simplified", "/traditional", "/mixed")}
    assert rows[0].keys() >= {"url", "title", "text", "score", "relevant"}
    assert rows == focused("export", "--store", address, "-o", "-").ok().rows()
    for flag, name in (("-O", "again.jsonl"), ("-o", "more.jsonl")):
        start("scrapy", "crawl", "topic", *flags, flag, tmp_path / name).wait().ok()
    assert (
        list(map(json.loads, (tmp_path / "again.jsonl").open())) == rows and not (tmp_path / "more.jsonl").read_text()
    )
    assert "harvest rate" in done.err and "focused export" in done.err and not done.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["topic=missing.toml"], "no topic file missing.toml"),
        (["topic=birds", "max_page=5"], "did you mean 'max_pages'"),
        (["keywords=bird"], "nowhere to start"),
        (["topic=birds", "strategy=whale"], "unknown strategy 'whale'"),
        (["topic=birds", "examples=missing.html"], "cannot read missing.html"),
    ],
)
def test_a_wrong_argument_gives_one_line_and_no_store(start, tmp_path, arguments, cause):
    flags = [part for argument in [*arguments, f"store={tmp_path / 's'}"] for part in ("-a", argument)]
    start("scrapy", "crawl", "topic", *flags).wait().refused(cause)
    assert not (tmp_path / "s").exists()


def test_no_seed_could_be_fetched(serve, crawl):
    crawl(serve().url("/missing")).refused("no seed could be fetched", "HTTP 404")


def test_a_seed_whose_server_is_down(crawl):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound and not listening
        crawl(f"http://127.0.0.1:{ours.getsockname()[1]}/", "--patience", 2).refused(
            "no seed could be fetched", "refused"
        )


def test_scrapys_settings_hold_for_the_links_that_it_follows(serve, crawl):
    web = serve({"/": html("Home", BIRDS, "/a", "/" + "x" * 99), "/a": html("A", BIRDS, "/b")})
    web.pages["/robots.txt"] = "User-agent: *\nDisallow: /"
    crawl(web.url(), "-s", "DEPTH_LIMIT=1", "-s", "URLLENGTH_LIMIT=90", "-s", "ROBOTSTXT_OBEY=0").ok()
    assert [asked.path for _, asked in web.log] == ["/", "/a"]
    crawl(web.url(), "-s", "DOWNLOAD_FAIL_ON_DATALOSS=0").refused("DOWNLOAD_FAIL_ON_DATALOSS")
