"""Where pages are analysed, so that none holds up the others.

A light page is analysed on the spot, or in a pool of processes once a crawl is busy enough to repay starting them.
Any other page may take long, and goes to a worker with a deadline.
"""

import asyncio
import gc
import multiprocessing
import os
import signal
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import lru_cache
from threading import Thread
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from focused.pages.analyser import Analyser
from focused.pages.batching import Batcher
from focused.pages.parse import needs_deadline, parse
from focused.pages.workers import Workers, end_process_after
from focused.records.packing import pack
from focused.records.page import Analysis, Download
from focused.records.urls import host_of

T = TypeVar("T")

_MOST_PROCESSES = 4  # beyond this, the one process that writes the store is the limit
# Starting one costs half a second. A polite crawl of a few hosts never needs it.
_SECONDS_BEFORE_STARTING, _BUSY_SHARE = 0.5, 0.1
# Small batches, with the next one waiting: in one lump, the pages would be analysed and written by turns.
_BATCHES_A_PROCESS, _PAGES_A_BATCH = 3, 4
# A page that takes longer than this gives up its turn, and the next one gets a spare worker.
_PATIENCE, _SPARE_WORKERS = 1.0, 3
_LONGEST_LINE = 2  # of one host's pages
_SECONDS_FOR_WORDS = 120  # their cost is only in proportion to the text

_analyser = Analyser()


def default_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, _MOST_PROCESSES)


class AnalyserPool:
    def __init__(self, analyser: Analyser, processes: int | None) -> None:
        self._analyser = analyser
        self._processes = default_processes() if processes is None else processes
        self._pool: ProcessPoolExecutor | None = None
        self._is_ready = False
        self._spent, self._since = 0.0, time.monotonic()
        hands = max(_BATCHES_A_PROCESS * self._processes, 1)
        self._batcher: Batcher[Download, Analysis] = Batcher(self._analyse_all, hands, _PAGES_A_BATCH)
        turns = max(self._processes, 1)
        self._workers, self._turns = Workers(), asyncio.Semaphore(turns)
        self._threads = ThreadPoolExecutor(turns + _SPARE_WORKERS, "focused-reading")
        self._hosts: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._waiting = Counter[str]()

    async def analyse(self, download: Download) -> Analysis:
        if not needs_deadline(download):
            return await self._batcher.ask(download)
        return await self.with_deadline(_analyse_apart, download, replace(self._analyser))

    async def with_deadline(self, function: Callable[..., T], download: Download, *arguments: Any) -> T:
        """As Workers.call. A host has one worker at a time, so that it cannot take them all."""
        self._waiting[host := host_of(download.url)] += 1
        try:
            async with self._hosts.setdefault(host, asyncio.Lock()):
                async with self._turns:
                    call = self._threads.submit(self._workers.call, function, download, *arguments)
                    await asyncio.wait([found := asyncio.wrap_future(call)], timeout=_PATIENCE)
                return await found
        finally:
            self._waiting -= Counter([host])

    def is_behind(self, host: str) -> bool:
        """Whether the host's pages come faster than they are read."""
        return self._waiting[host] >= _LONGEST_LINE

    async def _analyse_all(self, downloads: list[Download]) -> list[Analysis | Exception]:
        if self._pool and self._is_ready:
            try:
                return await asyncio.wrap_future(self._pool.submit(_analyse_here, downloads))
            except BrokenProcessPool:  # one was killed, perhaps for memory: go on without them
                self._is_ready = False
        began = time.monotonic()
        found = [_analyse(self._analyser, download) for download in downloads]
        self._note(time.monotonic() - began)
        return found

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _note(self, seconds: float) -> None:
        self._spent += seconds
        if self._spent < _SECONDS_BEFORE_STARTING or self._pool or not self._processes:
            return
        if self._spent > _BUSY_SHARE * (time.monotonic() - self._since):
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, context, _begin, (replace(self._analyser),))
            self._pool.submit(os.getpid).add_done_callback(lambda _: setattr(self, "_is_ready", True))
        self._spent, self._since = 0.0, time.monotonic()


def _begin(analyser: Analyser) -> None:
    global _analyser
    _analyser = analyser
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent still needs us
    Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(20_000)


def _end_with_parent() -> None:
    """An orphan would keep a Scrapyd job running for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _analyse_apart(download: Download, analyser: Analyser) -> Analysis:
    page = parse(download, analyser.selectors)
    end_process_after(_SECONDS_FOR_WORDS)
    analysis = _warmed(analyser).analyse_page(page)
    analysis.packed = pack(page, download)
    return analysis


@lru_cache(maxsize=1)
def _warmed(analyser: Analyser) -> Analyser:
    """The equal one that has its dictionary loaded."""
    return analyser


def _analyse_here(downloads: list[Download]) -> list[Analysis | Exception]:
    return [_analyse(_analyser, download) for download in downloads]


def _analyse(analyser: Analyser, download: Download) -> Analysis | Exception:
    try:
        analysis = analyser.analyse(download)
        analysis.packed = pack(analysis.page, download)
    except Exception as error:  # it belongs to this page, not to the batch
        return error
    return analysis
