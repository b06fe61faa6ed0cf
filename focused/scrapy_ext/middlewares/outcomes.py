"""Gathers all that a callback or an errback makes into the outcome of its fetch."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any
from weakref import ref

from scrapy import Request, signals
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.spider import iterate_spider_output
from twisted.python.failure import Failure

from focused.items import PageItem
from focused.records.outcome import OwnRequest, Result
from focused.records.reasons import UNREADABLE
from focused.scrapy_ext.failures import as_scrapys, describe_refusal
from focused.scrapy_ext.fetch import CURRENT_FETCH, META_KEY, Fetch
from focused.scrapy_ext.judged import JUDGED
from focused.scrapy_ext.relogin import earlier_logins, log_in_again
from focused.scrapy_ext.requests import UnsupportedRequest, to_entry
from focused.scrapy_ext.session import Role, Session, SessionPart
from focused.scrapy_ext.vault import vault_of


class OutcomeMiddleware(SessionPart):
    """The outermost spider middleware. It passes nothing on to the engine, which would not keep the order."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        session = self.session
        logins = await session.in_thread(earlier_logins, session) if session.role is not Role.PAGES else []
        session.is_logging_in = bool(logins)
        try:
            async for output in start:
                yield output
            await log_in_again(session, logins)
        finally:
            session.has_all_starts, session.is_logging_in = True, False
            session.wake()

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
        return await _call_errback(fetch, failure) if fetch.errback else failure
    if outcome.result is Result.FAILED and outcome.reason is None:
        outcome.result, outcome.reason = describe_refusal(failure.value)
    elif outcome.result is Result.FETCHED and not isinstance(failure.value, IgnoreRequest):
        outcome.result, outcome.reason = Result.FAILED, UNREADABLE(type(failure.value).__name__)
    is_final = outcome.result in (Result.FAILED, Result.SKIPPED) or (
        outcome.result is Result.RETRY and outcome.is_last_attempt
    )
    if is_final and failure.value and (error := as_scrapys(failure.value, outcome.reason)) is not failure.value:
        failure = Failure(error)  # type: ignore[no-untyped-call]
        failure.request = request  # type: ignore[attr-defined]
    await _deliver(fetch, _errback_output(fetch, failure) if is_final else as_async_generator(()), failure)
    # Scrapy logs what no errback has dealt with.
    return (
        failure if is_final and fetch.entry.spider and not fetch.errback and fetch.session.role is Role.GUEST else None
    )


async def _deliver(fetch: Fetch, outputs: AsyncIterator[Any], source: Response | Failure) -> None:
    session, outcome = fetch.session, fetch.outcome
    items: list[Any] = []
    requests: list[Request] = []
    page: PageItem | None = None
    try:
        async for output in outputs:
            if isinstance(output, Request):
                requests.append(output)
            elif isinstance(output, PageItem):
                page, outcome.follow_links = output, True
            elif output is not None:
                items.append(output)
    finally:  # what a callback made before it raised is kept, as in any Scrapy spider
        taken = _take_requests(fetch, requests)
        judged = source.meta.get(JUDGED) if isinstance(source, Response) else None
        if items and judged and session.spider.settings.getbool("FOCUSED_RELEVANT_ONLY") and not judged.relevant:
            items.clear()
        token = CURRENT_FETCH.set(ref(fetch))
        try:
            for item in items:
                await session.spider.crawler.engine.scraper.start_itemproc_async(item, response=source)
            if outcome.analysis:
                await _take_page(session, page or PageItem.of(outcome.analysis), source)
        finally:
            CURRENT_FETCH.reset(token)
            await fetch.commit()
        if outcome.result is Result.FETCHED and not session.crawl.options.watch:
            vault_of(session.spider).forget_objects(fetch.entry)
        _report(session, taken)


def _take_requests(fetch: Fetch, requests: list[Request]) -> list[tuple[Request, OwnRequest]]:
    """As the engine would schedule them."""
    session, unfiltered, taken = fetch.session, Counter[int](), []
    send = session.spider.crawler.signals.send_catch_log
    for request in requests:
        answers = send(signals.request_scheduled, request=request, spider=session.spider, dont_log=IgnoreRequest)
        if any(isinstance(each, Failure) and isinstance(each.value, IgnoreRequest) for _, each in answers):
            continue
        try:
            with session.stopping_on_error(UnsupportedRequest):
                entry = to_entry(request, session.spider, fetch.entry, unfiltered)
                taken.append((request, OwnRequest(entry, request.priority, request.dont_filter)))
        except UnsupportedRequest:
            if session.role is Role.GUEST:
                session.asides.append(request.replace(meta={k: v for k, v in request.meta.items() if k != META_KEY}))
    fetch.outcome.requests += [own for _, own in taken]
    return taken


def _report(session: Session, taken: list[tuple[Request, OwnRequest]]) -> None:
    for request, own in taken:
        session.count("scheduler/enqueued" if own.is_queued else "dupefilter/filtered")
        if not own.is_queued:
            session.spider.crawler.signals.send_catch_log(
                signals.request_dropped, request=request, spider=session.spider
            )


async def _take_page(session: Session, page: PageItem, source: Response | Failure) -> None:
    """The project's pipelines expect the spider's own items. Only where it has none do they get the pages."""
    scraper = session.spider.crawler.engine.scraper
    if session.role is Role.PAGES:
        await scraper.start_itemproc_async(page, response=source)
        return
    with session.stopping_on_error(), suppress(DropItem):
        for pipeline in scraper.itemproc.middlewares:
            if getattr(pipeline, "takes_pages", False):
                page = await ensure_awaitable(pipeline.process_item(page))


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
