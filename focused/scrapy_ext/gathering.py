"""Much of the cost of a verdict and of a transaction is fixed, so fetches wait for each other before both."""

import asyncio
import time
from collections.abc import Iterator, Sized
from contextlib import contextmanager, suppress

# They gather until all that are out have come, or the writer has rested this many times as long as it worked.
_REST, _LONGEST_REST = 3.0, 0.1


class Gathering:
    def __init__(self, out: Sized) -> None:
        self._out, self._count = out, 0
        self._rests_until = 0.0
        self._has_all, self._is_idle = asyncio.Event(), asyncio.Event()
        self._is_idle.set()

    def count(self, more: int) -> None:
        """Fetches that wait for their verdict or their commit."""
        self._count += more
        if self._count >= len(self._out):
            self._has_all.set()
        else:
            self._has_all.clear()

    async def wait(self) -> None:
        await self._is_idle.wait()
        self.count(0)
        if not self._has_all.is_set() and (left := self._rests_until - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_all.wait(), left)

    @contextmanager
    def writing(self, outcomes: int) -> Iterator[None]:
        began = time.monotonic()
        self.count(-outcomes)
        self._is_idle.clear()
        try:
            yield
        finally:
            self._is_idle.set()
        if outcomes:
            self._rests_until = time.monotonic() + min(_REST * (time.monotonic() - began), _LONGEST_REST)
