import asyncio

from focused.scrapy_ext import gathering as module
from focused.scrapy_ext.gathering import Gathering, Stage


def test_a_commit_waits_for_the_fetch_that_is_about_to_be_judged(monkeypatch):
    monkeypatch.setattr(module, "_REST", 1e12)
    monkeypatch.setattr(module, "_LONGEST_REST", 60)

    async def gather():
        gathering = Gathering(out=["judged", "read"])
        gathering.count(Stage.COMMIT, 1)
        with gathering.writing(1):
            gathering.count(Stage.COMMIT, 1)
            gathering.count(Stage.VERDICT, 1)
        commit = asyncio.ensure_future(gathering.wait(Stage.COMMIT))
        await asyncio.wait_for(gathering.wait(Stage.VERDICT), 10)
        await asyncio.sleep(0)
        assert not commit.done()
        gathering.count(Stage.VERDICT, -1)
        gathering.count(Stage.COMMIT, 1)
        await asyncio.wait_for(commit, 10)

    asyncio.run(gather())
