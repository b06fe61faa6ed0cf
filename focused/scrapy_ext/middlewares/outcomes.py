"""Gathers all that a callback or an errback makes into the outcome of its fetch."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any
from weakref import ref

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.spider import iterate_spider_output
from twisted.python.failure import Failure

from focused.frontier.retries import is_last_attempt
from focused.items import PageItem
from focused.records.outcome import OwnRequest, Result
from focused.records.reasons import UNREADABLE
from focused.scrapy_ext.fetch import CURRENT_FETCH, Fetch
from focused.scrapy_ext.handlers.failures import describe_refusal
from focused.scrapy_ext.requests import UnsupportedRequest, to_entry
from focused.scrapy_ext.session import SessionPart


class OutcomeMiddleware(SessionPart):
    """The outermost spider middleware. It passes nothing on to the engine, which would not keep the order."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            yield output
        self.session.has_all_starts = True
        self.session.wake()

    def process_spider_input(self, response: Response) -> None:
        if fetch := _fetch_of(response):
            fetch.reached_spider = True

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        if fetch := _fetch_of(response):
            await _deliver(fetch, result, response)
        else:
            async for output in result:
                yield output

    def process_spider_exception(self, response: Response, exception: Exception) -> AsyncIterator[Any] | None:
        """For a callback that raised before it gave anything. One that is a generator is seen in _deliver."""
        fetch = _fetch_of(response)
        if fetch is None or fetch.is_committed:
            return None
        return self.process_spider_output(response, _raising(exception))


async def handle_failure(failure: Failure) -> Any:
    """The errback of every request. It calls the spider's own only when there will be no further try."""
    request = getattr(failure, "request", None)
    fetch = Fetch.of(request) if request else None
    assert fetch, "only the scheduler's requests have this errback"
    outcome = fetch.outcome
    if fetch.reached_spider:  # an HTTP error: what the errback makes goes through the spider middlewares
        return await _call_errback(fetch, failure)
    if outcome.result is Result.FAILED and outcome.reason is None:
        outcome.result, outcome.reason = describe_refusal(failure.value)
    elif outcome.result is Result.FETCHED and not isinstance(failure.value, IgnoreRequest):
        outcome.result, outcome.reason = Result.FAILED, UNREADABLE(type(failure.value).__name__)
    is_final = outcome.result in (Result.FAILED, Result.SKIPPED) or (
        outcome.result is Result.RETRY and is_last_attempt(fetch.entry)
    )
    await _deliver(fetch, _errback_output(fetch, failure) if is_final else as_async_generator(()), failure)
    return None


async def _deliver(fetch: Fetch, outputs: AsyncIterator[Any], source: Response | Failure) -> None:
    session, outcome = fetch.session, fetch.outcome
    items: list[Any] = []
    page: PageItem | None = None
    try:
        async for output in outputs:
            if isinstance(output, Request):
                with session.stopping_on_error(), suppress(UnsupportedRequest):
                    entry = to_entry(output, session.spider)
                    outcome.requests.append(OwnRequest(entry, output.priority, output.dont_filter))
            elif isinstance(output, PageItem):
                page, outcome.follow_links = output, True
            elif output is not None:
                items.append(output)
    finally:  # what a callback made before it raised is kept, as in any Scrapy spider
        if outcome.analysis:
            items.append(page or PageItem.of(outcome.analysis))
        token = CURRENT_FETCH.set(ref(fetch))
        try:
            for item in items:
                await session.spider.crawler.engine.scraper.start_itemproc_async(item, response=source)
        finally:
            CURRENT_FETCH.reset(token)
        await fetch.commit()


async def _call_errback(fetch: Fetch, failure: Failure) -> Any:
    output = fetch.errback(failure) if fetch.errback else None
    return () if isinstance(output, Failure) else await ensure_awaitable(iterate_spider_output(output))


async def _errback_output(fetch: Fetch, failure: Failure) -> AsyncIterator[Any]:
    async for output in as_async_generator(await _call_errback(fetch, failure)):
        yield output


async def _raising(exception: Exception) -> AsyncIterator[Any]:
    raise exception
    yield


def _fetch_of(response: Response) -> Fetch | None:
    return Fetch.of(response.request) if response.request else None
