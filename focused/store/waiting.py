"""Waiting for another process to let go of a store."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from focused.records.errors import FocusedError, StoreLocked
from focused.records.reason import Message

T = TypeVar("T")
logger = logging.getLogger(__name__)

QUIET_FOR = 3.0  # writers take turns all the time, so a short wait is no news
_THREADS_PATIENCE = 60.0


def when_unlocked(attempt: Callable[[], T], name: str, is_wanted: Callable[[], bool] | None) -> T:
    """A command waits until it is interrupted. Another thread waits while `is_wanted`, or else for a minute."""
    began, has_said = time.monotonic(), False
    try:
        return attempt()
    except StoreLocked:
        pass
    with _catching_interrupts() as interrupts:
        while not interrupts:
            waited = time.monotonic() - began
            if interrupts is None and not (is_wanted() if is_wanted else waited < _THREADS_PATIENCE):
                break
            if waited > QUIET_FOR and not has_said:
                logger.warning("Waiting for the store %s: another process has locked it. Ctrl-C stops.", name)
                has_said = True
            try:
                return attempt()
            except StoreLocked:
                time.sleep(0.01)
    raise FocusedError(Message("stopped waiting for the store {}, which another process has locked", name))


@contextmanager
def _catching_interrupts() -> Iterator[list[int] | None]:
    """Scrapy's own handlers act through the event loop, which this wait may be holding up."""
    if threading.current_thread() is not threading.main_thread():
        yield None
        return
    caught: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(each, lambda number, _: caught.append(number)) for each in numbers]
    try:
        yield caught
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
