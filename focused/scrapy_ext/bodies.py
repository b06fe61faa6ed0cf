"""The bound on bytes in flight.

A large body goes to a temporary file as it arrives, so no server waits for us and no download times out. Once it is
whole it waits for room in memory, and keeps that room until its fetch is committed.
"""

import asyncio
import gc
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Self

from scrapy.exceptions import DownloadCancelledError

CHUNK = 64 * 1024
SMALL = 2**20  # a body up to this size stays in memory, and never waits
ROOM = 40 * 2**20  # for all the larger ones together


class NoDiskSpace(Exception):
    pass


class Body:
    def __init__(self, folder: Path | None, limit: int = 0, enough: int = 0) -> None:
        """Past `limit` it is refused, unless the start of it is `enough`."""
        self._folder, self.limit, self.enough = str(folder) if folder else None, limit, enough
        self.size = 0
        self._file = SpooledTemporaryFile(SMALL, dir=self._folder)  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    @property
    def has_enough(self) -> bool:
        return 0 < self.enough < self.size

    def expect(self, size: int) -> None:
        if not self.enough and 0 < self.limit < size:
            raise DownloadCancelledError(f"larger than {self.limit} bytes")

    def write(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self.expect(self.size)
        try:
            self._file.write(chunk)
            self._file.flush()
        except OSError as error:
            raise NoDiskSpace from error

    def chunks(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(lambda: self._file.read(CHUNK), b"")

    def read(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    def clear(self) -> None:
        with suppress(OSError):  # closing writes once more to a disk that is full
            self._file.close()
        self._file, self.size = SpooledTemporaryFile(SMALL, dir=self._folder), 0  # noqa: SIM115


class Room:
    """Memory for large bodies, in the order of asking.

    It cannot deadlock: whoever has room never waits for more, and a body larger than all the room enters alone.
    """

    def __init__(self, size: int = ROOM) -> None:
        self._size = size
        self._freed = 0
        self._held: dict[object, int] = {}
        self._waiting: deque[tuple[object, int, asyncio.Future[None]]] = deque()

    async def take(self, holder: object, size: int) -> None:
        if holder in self._held:  # it was asked for again, after a login
            self._held[holder] += size
        elif size > SMALL:
            turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self._waiting.append((holder, size, turn))
            self._admit()
            await turn

    def free(self, holder: object) -> None:
        self._freed += self._held.pop(holder, 0)
        if self._freed >= self._size:
            # Scrapy's failures hold bodies in reference cycles, and the collector counts objects, not bytes.
            self._freed = 0
            gc.collect()
        self._admit()

    def _admit(self) -> None:
        while self._waiting:
            holder, size, turn = self._waiting[0]
            if not turn.cancelled():
                if self._held and sum(self._held.values()) + size > self._size:
                    return
                self._held[holder] = size
                turn.set_result(None)
            self._waiting.popleft()
