"""A spider's session cookies end with its run. So a later run first repeats the logins that it made."""

import asyncio
import logging
import re
from collections.abc import Sequence
from typing import Any

from scrapy import Request
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.spider import iterate_spider_output

from focused.records.credentials import has_secret
from focused.records.entry import Entry, State
from focused.scrapy_ext.requests import restored
from focused.scrapy_ext.session import Session
from focused.scrapy_ext.vault import LACKS_CREDENTIALS

logger = logging.getLogger(__name__)

_LOGIN = re.compile(rb"pass|pwd", re.IGNORECASE)  # an API key in a body is none


def earlier_logins(session: Session) -> list[Entry]:
    """For each, the page that has its form, or the login itself if the spider starts with it."""
    with session.crawl.store.read() as db:
        logins = db.queue.sent_with_a_password(session.crawl.spider)
        pages = db.queue.entries(each.parent for each in logins if each.parent is not None)
    return [*(each for each in logins if each.parent is None), *pages.values()]


async def log_in_again(session: Session, entries: Sequence[Entry]) -> None:
    """What the callbacks give is dropped: the store has it."""
    if not entries or not await _has_work(session):
        return
    for entry in entries:
        try:
            request = restored(entry, session.spider)
            if request.meta.get(LACKS_CREDENTIALS) or not (request.method == "GET" or _is_login(request)):
                continue
            for output in await _outputs(session, request):
                if request.method == "GET" and isinstance(output, Request) and _is_login(output):
                    await _outputs(session, output)
        except Exception as error:  # the spider's own code runs here
            logger.warning("Could not log in again at %s: %s", entry.url, type(error).__name__)


async def _has_work(session: Session) -> bool:
    def count() -> int:
        with session.crawl.store.read() as db:
            states = db.queue.count_by_state()
        return states[State.QUEUED] + states[State.DEFERRED]

    while session.has_unsaved_starts and not session.error:
        await asyncio.sleep(0.01)
    return session.crawl.options.watch or bool(await session.in_thread(count))  # the thread writes them first


def _is_login(request: Request) -> bool:
    return has_secret(request.body) and _LOGIN.search(request.body) is not None


async def _outputs(session: Session, request: Request) -> list[Any]:
    response = await session.spider.crawler.engine.download_async(request)
    made = (request.callback or session.spider._parse)(response, **request.cb_kwargs)
    return [each async for each in as_async_generator(await ensure_awaitable(iterate_spider_output(made)))]
