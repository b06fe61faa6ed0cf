import asyncio
import multiprocessing

import pytest

from focused.pages import pool
from focused.pages.analyser import Analyser
from focused.pages.limits import Unreadable
from focused.pages.parse import Redirect
from focused.records.page import Download
from tests.harness import BIRDS, html


def download(body, kind="text/html"):
    return Download("http://example.org/", 200, {"content-type": kind}, body.encode())


def test_other_processes_give_the_same_results_and_may_die(monkeypatch):
    monkeypatch.setattr(pool, "_SECONDS_BEFORE_STARTING", 0)
    monkeypatch.setattr(pool, "_BUSY_SHARE", 0)
    page, others = download(html("候鸟迁徙", BIRDS, "/next")), set(multiprocessing.active_children())

    async def run(analysers):
        here = await analysers.analyse(page)
        while not analysers._is_ready:
            await asyncio.sleep(0.05)
        there = await analysers.analyse(page)
        with pytest.raises(Unreadable, match="not a web page"):
            await analysers.analyse(download("", "image/png"))
        with pytest.raises(Redirect) as redirect:
            await analysers.analyse(download('<meta http-equiv="refresh" content="0; url=/moved">'))
        assert redirect.value.url == "http://example.org/moved"
        (worker,) = set(multiprocessing.active_children()) - others
        worker.kill()
        return here, there, await analysers.analyse(page)

    analysers = pool.AnalyserPool(Analyser(("候鸟迁徙",)), 1)
    try:
        results = asyncio.run(run(analysers))
    finally:
        analysers.close()
    assert len({(str(each.page), each.terms.to_bytes()) for each in results}) == 1
