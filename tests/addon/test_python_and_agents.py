import asyncio
import json
import signal
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

import focused as package
from tests.harness import BIRDS, TRAINS, html, wait_until

PAGES = {"/": html("Bird nest", BIRDS, "/train"), "/train": html("Train", TRAINS)}
SCRIPT = """
import asyncio, sys, focused
first = focused.crawl(keywords=["bird"], seeds=[sys.argv[1]], store="s", max_pages=1, delay=0)
async def cell():
    return focused.crawl(store="s", delay=0)
with asyncio.run(cell()) as store:
    url = store.search("locomotive")[0]["url"]
    store.label(url)
    print(store.status()["fetched"], store.page(url)["relevant"], store.diff(url)["added"])
"""


def test_a_script_without_a_main_guard_crawls_twice_and_inside_a_loop(serve, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, "script.py", serve(PAGES).url()], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "2 True []\n" and "harvest rate" in done.stderr, done.stderr


def test_a_mistake_is_an_error_of_one_line(tmp_path):
    with pytest.raises(package.FocusedError, match="did you mean 'max_pages'"):
        package.crawl(keywords=["bird"], max_page=1)
    with pytest.raises(package.FocusedError, match="nowhere to start"):
        package.crawl(keywords=["bird"], store=tmp_path / "s")


def test_an_agent_crawls_and_reads_within_its_bounds(serve, tmp_path):
    web = serve(PAGES)
    arguments = ["-m", "focused", "mcp", "--allowed-networks", "127.0.0.1/32"]

    async def talk():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path)) as client:

            async def call(tool, **values):
                result = await client.call_tool(tool, values)
                return result.content[0].text if result.is_error else json.loads(result.content[0].text)

            assert "private address" in await call("crawl", keywords=["bird"], seeds=["http://127.0.0.2:1/"])
            assert "URLs" in await call("crawl", examples=["/etc/hostname"], seeds=[web.url()])
            assert "no such crawl" in await call("status", name="../..")
            assert (await call("crawl", keywords=["bird"], seeds=[web.url()], delay=0))["state"] == "starting"
            while (status := await call("status"))["state"] in ("starting", "running"):
                await asyncio.sleep(0.1)
            assert (status["fetched"], status["relevant"]) == (2, 1)
            assert (await call("search", query="plumage"))["hits"][0]["url"] == web.url()
            page = await call("page", url=web.url(), max_characters=100)
            assert page["markdown"].startswith(BIRDS[:90]) and len(page["markdown"]) <= 100
            assert [row["url"] for row in (await call("changes"))["changes"]] == [web.url()]

    asyncio.run(talk())


def test_a_guarded_seed_opens_no_private_address(serve, focused):
    web = serve(PAGES)
    focused("crawl", "--keywords", "bird", "--seeds", web.url(), "--guard-seeds").refused("private address")
    assert not web.log


def test_ctrl_c_stops_a_script_and_keeps_its_pages(serve, tmp_path):
    web = serve()
    web.fallback = lambda asked: html(asked.path, f"{BIRDS} {asked.path}", f"/{len(web.log)}")
    script = "import sys, focused; focused.crawl(keywords=['bird'], seeds=[sys.argv[1]], store='s', delay=0.2)"
    with subprocess.Popen([sys.executable, "-c", script, web.url()], cwd=tmp_path, stderr=subprocess.PIPE) as caller:
        wait_until(lambda: len(web.paths()) > 2)
        caller.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in caller.communicate()[1]
    with package.open_store(tmp_path / "s") as store:
        assert (store.status()["fetched"], store.status()["stopped_because"]) == (
            len(web.paths()),
            "it was interrupted",
        )
