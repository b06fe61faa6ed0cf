"""Answers that take long on a large store. The last is given at once, and the next is worked out meanwhile."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")

_PATIENCE = 0.1  # seconds
_REST = 3  # after working for a second it rests for so many, and leaves the store to the crawl


class Latest(Generic[T]):
    def __init__(self) -> None:
        self._lock, self._thread = Lock(), ThreadPoolExecutor(1)
        self._work: Future[T] | None = None
        self._done: Future[T] | None = None
        self._rest_until = 0.0

    def get(self, work: Callable[[], T]) -> T | None:
        """None until the first is ready."""
        with self._lock:
            if self._work is None or (self._work.done() and time.monotonic() >= self._rest_until):
                self._done, self._work = self._work, self._thread.submit(self._timed, work)
            newest, older = self._work, self._done
        wait([newest], _PATIENCE)
        ready = newest if newest.done() else older
        return ready.result() if ready else None

    def hurry(self) -> None:
        """The user has changed something."""
        self._rest_until = 0.0

    def _timed(self, work: Callable[[], T]) -> T:
        began = time.monotonic()
        result = work()
        self._rest_until = time.monotonic() + _REST * (time.monotonic() - began)
        return result
