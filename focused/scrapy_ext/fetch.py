"""One entry on its way through Scrapy."""

import asyncio
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any
from weakref import ref

from scrapy import Request

from focused.records.entry import Entry, Kind
from focused.records.outcome import Outcome, Result
from focused.records.page import Listing
from focused.scrapy_ext.session import Role, Session

META_KEY = "_focused_fetch"
FOR_PAGE = "_focused_page"  # in the meta of a script's request: the fetch of the page that runs it
HAS_ITS_TURN = "_focused_has_its_turn"  # in the meta of a request outside the queue: its sender sees to politeness


class Fetch:
    """Whoever learns something about the fetch writes it in `outcome`. Every fetch is committed exactly once."""

    def __init__(self, entry: Entry, session: Session) -> None:
        self.entry = entry
        self.session = session
        self.outcome = Outcome(entry, Result.FAILED, follow_links=False)
        is_start = not entry.depth and entry.kind in (Kind.PAGE, Kind.REVISIT) and session.role is not Role.PAGES
        self.outcome.is_spiders = entry.kind != Kind.ROBOTS and (entry.request is not None or is_start)
        self.listing: Listing | None = None  # for `follow_page`, if the answer to a spider's request is one
        self.errback: Callable[..., Any] | None = None  # the spider's own
        self.header_names: list[bytes] = []  # as the server sent them: Scrapy sorts repeats together
        self.contacted = False
        self.reached_spider = False
        self._committed: asyncio.Future[None] | None = None

    @staticmethod
    def of(request: Request) -> "Fetch | None":
        fetch: Fetch | None = request.meta.get(META_KEY)
        return fetch

    @property
    def is_committed(self) -> bool:
        return self._committed is not None

    async def make_room(self, size: int) -> None:
        """Wait until a body of this size may come into memory. The wait does not count as the host's slowness."""
        crawl, began = self.session.crawl, time.monotonic()
        await self.session.room.take(self, size)
        host = crawl.frontier.hosts[self.entry.host]
        host.started_at = min(host.started_at + time.monotonic() - began, crawl.clock())

    def release(self) -> None:
        self.session.crawl.release(self.entry, self.contacted)

    def commit(self) -> asyncio.Future[None]:
        if self._committed is None:
            self.release()
            self._committed = self.session.commit(self.outcome)
            self._committed.add_done_callback(lambda _: self.session.room.free(self))
        return self._committed


# Pipelines are given an item and nothing else. This tells them which fetch it came from.
# Weakly: every timer and task that starts meanwhile copies the context, and would keep the body in memory.
CURRENT_FETCH: ContextVar[ref[Fetch] | None] = ContextVar("fetch", default=None)


def current_fetch() -> Fetch | None:
    reference = CURRENT_FETCH.get()
    return reference() if reference else None
