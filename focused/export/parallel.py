"""Making the rows of a large export on all cores."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice
from typing import TypeVar

from focused.export.rows import JudgedPage
from focused.pages.pool import default_processes
from focused.pages.workers import Workers, end_process_after

T = TypeVar("T")

_LEAST_PAGES = 500  # fewer do not repay starting the workers
_BATCH = 25


def for_each(work: Callable[[JudgedPage], T], pages: Iterable[JudgedPage]) -> Iterator[T]:
    """In order. The work cannot read a page's body."""
    rest = (JudgedPage(page.stored.without_body(), page.verdicts) for page in pages)
    first, count = list(islice(rest, _LEAST_PAGES)), default_processes() + 1
    has_many, waiting = len(first) == _LEAST_PAGES, chain(first, rest)
    if not has_many or count == 1:
        yield from (work(JudgedPage(page.stored, page.verdicts)) for page in waiting)  # no page stays unpacked
        return
    with ThreadPoolExecutor(count) as threads, closing(Workers()) as workers:
        calls: deque[Future[list[T]]] = deque()
        while batch := list(islice(waiting, _BATCH)):
            calls.append(threads.submit(workers.call, _work_on, work, batch))
            if len(calls) > 2 * count:
                yield from calls.popleft().result()
        for call in calls:
            yield from call.result()


def _work_on(work: Callable[[JudgedPage], T], pages: list[JudgedPage]) -> list[T]:
    end_process_after(0)  # nothing is parsed, so the cost is in proportion to the text
    gc.set_threshold(20_000)
    return [work(pages.pop(0)) for _ in range(len(pages))]
