"""Much of the cost of a verdict and of a transaction is fixed, so fetches wait for each other before both."""

import asyncio
import time
from collections.abc import Iterator, Sized
from contextlib import contextmanager, suppress
from enum import IntEnum

# They gather until all that are out have come, or the writer has rested this many times as long as it worked.
_REST, _LONGEST_REST = 3.0, 0.1


class Stage(IntEnum):
    VERDICT = 0
    COMMIT = 1


class Gathering:
    def __init__(self, out: Sized) -> None:
        self._out, self._counts = out, [0 for _ in Stage]
        self._rests_until = 0.0
        self._has_all, self._is_idle = [asyncio.Event() for _ in Stage], asyncio.Event()
        self._is_idle.set()

    def count(self, stage: Stage, more: int) -> None:
        """Fetches that wait at this stage. An earlier stage need not wait for them, and a later one must."""
        self._counts[stage] += more
        for each, has_all in zip(Stage, self._has_all, strict=True):
            if sum(self._counts[each:]) >= len(self._out):
                has_all.set()
            else:
                has_all.clear()

    async def wait(self, stage: Stage) -> None:
        await self._is_idle.wait()
        self.count(stage, 0)
        if not self._has_all[stage].is_set() and (left := self._rests_until - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_all[stage].wait(), left)

    @contextmanager
    def writing(self, outcomes: int) -> Iterator[None]:
        began = time.monotonic()
        self.count(Stage.COMMIT, -outcomes)
        self._is_idle.clear()
        try:
            yield
        finally:
            self._is_idle.set()
        if outcomes:
            self._rests_until = time.monotonic() + min(_REST * (time.monotonic() - began), _LONGEST_REST)
