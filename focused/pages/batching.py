"""Work that is asked for piece by piece and done in batches, which costs far less."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Piece = TypeVar("Piece")
Done = TypeVar("Done")


class Batcher(Generic[Piece, Done]):
    """A batch holds what came in one turn of the loop, while all hands were busy, or while `gather` was awaited."""

    def __init__(
        self,
        work: Callable[[list[Piece]], Awaitable[Sequence[Done | Exception]]],
        hands: int = 1,
        largest: int = 1000,
        gather: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._work, self._hands, self._largest, self._gather = work, hands, largest, gather
        self._waiting: list[tuple[Piece, asyncio.Future[Done]]] = []
        self._busy: set[asyncio.Task[None]] = set()

    def ask(self, piece: Piece) -> asyncio.Future[Done]:
        done: asyncio.Future[Done] = asyncio.get_running_loop().create_future()
        self._waiting.append((piece, done))
        if len(self._busy) < self._hands:
            self._busy.add(asyncio.ensure_future(self._drain()))
        return done

    async def _drain(self) -> None:
        while self._waiting:
            if self._gather:
                await self._gather()
            share = min(-(-len(self._waiting) // self._hands), self._largest)
            batch, self._waiting = self._waiting[:share], self._waiting[share:]
            try:
                results = await self._work([piece for piece, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, done), result in zip(batch, results, strict=True):
                if done.cancelled():
                    continue
                if isinstance(result, Exception):
                    done.set_exception(result)
                else:
                    done.set_result(result)
        self._busy.discard(asyncio.current_task())
