import asyncio

import pytest

from focused.demo.server import Answer
from focused.scrapy_ext.bodies import SMALL, Room
from tests.harness import BIRDS, html

pytestmark = pytest.mark.one_database


def test_large_bodies_take_turns_and_small_ones_pass():
    async def scene():
        room = Room(10 * SMALL)
        sizes = {"first": 6 * SMALL, "huge": 50 * SMALL, "gives up": 2 * SMALL, "next": 2 * SMALL, "small": SMALL}
        tasks = {name: asyncio.ensure_future(room.take(name, size)) for name, size in sizes.items()}

        async def entered():
            await asyncio.sleep(0.01)
            return {name for name, task in tasks.items() if task.done() and not task.cancelled()}

        assert await entered() == {"first", "small"}
        await room.take("first", 6 * SMALL)
        tasks["gives up"].cancel()
        room.free("first")
        assert await entered() == {"first", "small", "huge"}
        room.free("huge")
        assert "next" in await entered()

    asyncio.run(asyncio.wait_for(scene(), 20))


def test_more_than_there_is_room_for_is_all_fetched_once(serve, crawl, status):
    padding = b"<!--" + b" " * 15 * 2**20 + b"-->"
    webs = [serve({"/": Answer(html(f"Page {n}", BIRDS + f" word{n}" * 50).encode() + padding)}) for n in range(6)]
    crawl(",".join(web.url() for web in webs)).ok()
    assert status()["fetched"] == 6 and all(web.paths() == ["/"] for web in webs)
