"""One topic's queue: the best few entries of each host, and a bound on the rest.

Invariants:
- No waiting entry that is only in the store scores more than its host's `floor`.
- A host's `best` is the higher of its floor and its first entry, and `ranking` is in that order.
So the first entry of a host is its best of all, unless the floor is higher: then the host must be refilled first.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from math import inf

from sortedcontainers import SortedList

from focused.records.entry import Entry

REFILL_SIZE = 32


class HostQueue:
    __slots__ = ("best", "entries", "floor", "order")

    def __init__(self, floor: float = -inf) -> None:
        self.order: list[tuple[float, int]] = []  # (score, key), best last
        self.entries: dict[int, tuple[float, Entry]] = {}
        self.floor = floor
        self.best = -inf

    @property
    def head(self) -> Entry | None:
        """None if the host's best is only in the store."""
        return self.entries[self.order[-1][1]][1] if self.order and self.order[-1][0] >= self.floor else None

    def remove(self, key: int) -> None:
        if found := self.entries.pop(key, None):
            del self.order[bisect_left(self.order, (found[0], key))]

    def trim(self, size: int) -> None:
        if (extra := len(self.order) - size) > 0:
            self.floor = max(self.floor, self.order[extra - 1][0])
            for _, key in self.order[:extra]:
                del self.entries[key]
            del self.order[:extra]


class Lane:
    def __init__(self, capacity: int = 100_000) -> None:
        self.capacity = capacity
        self.queues: dict[str, HostQueue] = {}
        self.ranking: SortedList[tuple[float, str]] = SortedList()  # (-best, host)
        self.size = 0
        self.served = 0
        self.min_score = 0.0
        self.max_pages_per_host: float = inf
        self.may_wait = False

    def reset(self, best_by_host: Mapping[str, float]) -> None:
        """Start again from what the store says."""
        self.queues = {host: HostQueue(best) for host, best in best_by_host.items()}
        for queue in self.queues.values():
            queue.best = queue.floor
        self.ranking = SortedList((-best, host) for host, best in best_by_host.items())
        self.size = 0

    def offer(self, entry: Entry, score: float) -> None:
        """The store now has this score for the entry."""
        queue = self.queues.get(entry.host) or self.queues.setdefault(entry.host, HostQueue())
        if score < queue.floor and entry.key not in queue.entries:
            return
        before = len(queue.order)
        queue.remove(entry.key)
        if score >= queue.floor:
            queue.entries[entry.key] = (score, entry)
            insort(queue.order, (score, entry.key))
            if len(queue.order) > 4 * REFILL_SIZE:
                queue.trim(2 * REFILL_SIZE)
        self._changed(entry.host, queue, before)
        if self.size > self.capacity:
            self._shrink()

    def remove(self, entry: Entry) -> None:
        if (queue := self.queues.get(entry.host)) and entry.key in queue.entries:
            queue.remove(entry.key)
            self._changed(entry.host, queue, len(queue.order) + 1)
        # Not in `refill`, which could then push out the very host that it was asked for.
        if self.size > self.capacity:
            self._shrink()

    def refill(self, host: str, best: Iterable[tuple[float, Entry]], floor: float) -> None:
        """Replace a host's entries with the best that the store has."""
        queue = self.queues.setdefault(host, HostQueue())
        before = len(queue.order)
        queue.entries = {entry.key: (score, entry) for score, entry in best}
        queue.order = sorted((score, key) for key, (score, _) in queue.entries.items())
        queue.floor = floor
        self._changed(host, queue, before)

    def _changed(self, host: str, queue: HostQueue, size_before: int) -> None:
        self.size += len(queue.order) - size_before
        best = max(queue.floor, queue.order[-1][0]) if queue.order else queue.floor
        if best != queue.best:
            self.ranking.discard((-queue.best, host))
            queue.best = best
            if best > -inf:
                self.ranking.add((-best, host))
        if best == -inf:
            del self.queues[host]

    def _shrink(self) -> None:
        """Leave the worst hosts to the store. Their rank stays, as their floor."""
        for _, host in reversed(self.ranking):
            if self.size <= self.capacity * 0.75:
                break
            self.size -= len(self.queues[host].order)
            self.queues[host].trim(0)
