"""Sends a refresh's or a watch's digests to the addresses in FOCUSED_NOTIFY."""

import asyncio
import logging
import os
from contextlib import suppress
from threading import Lock
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings

from focused.records.errors import FocusedError
from focused.scrapy_ext.session import SessionPart
from focused.service.telling import Teller
from focused.watch.receivers import Receiver, receivers

logger = logging.getLogger(__name__)

_SHORTEST_PAUSE, _LONGEST_PAUSE = 1.0, 300.0


def receivers_of(settings: BaseSettings) -> list[Receiver]:
    given = settings["FOCUSED_NOTIFY"] or os.environ.get("FOCUSED_NOTIFY", "")
    return receivers([given] if isinstance(given, str) else given)


class Notifier(SessionPart):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        notifier = super().from_crawler(crawler)
        options = notifier.session.crawl.options
        if not (options.refresh or options.watch) or not (found := receivers_of(crawler.settings)):
            raise NotConfigured
        notifier._begin(found)
        if options.watch:
            crawler.signals.connect(notifier.opened, signals.spider_opened)
        return notifier

    def _begin(self, found: list[Receiver]) -> None:
        self._teller, self._lock = Teller(self.session.crawl.store, found), Lock()
        self._unreached: list[Receiver] = []
        self._ticker: asyncio.Task[None] | None = None
        self.session.at_end.append(self._end)

    def opened(self) -> None:
        self._ticker = asyncio.ensure_future(self._tick())

    async def _tick(self) -> None:
        """What happens within a tenth of `revisit` shares a message."""
        pause = min(max(self.session.crawl.revisit_interval / 10, _SHORTEST_PAUSE), _LONGEST_PAUSE)
        while True:
            with suppress(FocusedError):  # the crawl says so itself if the store is away
                await asyncio.to_thread(self._tell)
            await asyncio.sleep(pause)

    async def _end(self) -> None:
        if self._ticker:
            self._ticker.cancel()
        await asyncio.to_thread(self._tell)

    def _tell(self) -> None:
        with self._lock:
            before, self._unreached = self._unreached, self._teller.tell()
            for receiver in set(self._unreached).difference(before):
                logger.warning("Could not notify %s. The message is kept, and will be sent later.", receiver.name)
