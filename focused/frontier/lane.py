"""One topic's queue: the best few entries of each host, and a bound on the rest.

Invariants:
- No waiting entry that is only in the store has a higher priority than its host's `floor`.
- A host's `best` is the higher of its floor and its first entry, and `ranking` is in that order.
So the first entry of a host is its best of all, unless the floor is higher: then the host must be refilled first.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from math import inf

from sortedcontainers import SortedList

from focused.records.entry import Entry
from focused.records.priority import NOTHING, Priority, Tier

REFILL_SIZE = 32


Rank = tuple[int, float, str]


def rank(best: Priority, host: str) -> Rank:
    """Sorts the best host first."""
    return -best.tier, -best.score, host


class HostQueue:
    __slots__ = ("best", "entries", "floor", "order")

    def __init__(self, floor: Priority = NOTHING) -> None:
        self.order: list[tuple[Priority, int]] = []  # (priority, key), best last
        self.entries: dict[int, tuple[Priority, Entry]] = {}
        self.floor = floor
        self.best = NOTHING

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
    def __init__(self, capacity: int = 40_000) -> None:
        self.capacity = capacity
        self.queues: dict[str, HostQueue] = {}
        self.ranking: SortedList[Rank] = SortedList()
        self.size = 0
        self.served = 0
        self.least = Priority(Tier.LINK)  # what has less stays unfetched
        self.max_pages_per_host: float = inf
        self.may_wait = False

    @property
    def best(self) -> Priority:
        return self.queues[self.ranking[0][2]].best if self.ranking else NOTHING

    def reset(self, best_by_host: Mapping[str, Priority]) -> None:
        """Start again from what the store says."""
        self.queues = {host: HostQueue(best) for host, best in best_by_host.items()}
        for queue in self.queues.values():
            queue.best = queue.floor
        self.ranking = SortedList(rank(best, host) for host, best in best_by_host.items())
        self.size = 0

    def offer(self, entry: Entry, priority: Priority) -> None:
        """The store now has this priority for the entry."""
        queue = self.queues.get(entry.host) or self.queues.setdefault(entry.host, HostQueue())
        if priority < queue.floor and entry.key not in queue.entries:
            return
        before = len(queue.order)
        queue.remove(entry.key)
        if priority >= queue.floor:
            queue.entries[entry.key] = (priority, entry)
            insort(queue.order, (priority, entry.key))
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

    def refill(self, host: str, best: Iterable[tuple[Priority, Entry]], floor: Priority) -> None:
        """Replace a host's entries with the best that the store has."""
        queue = self.queues.setdefault(host, HostQueue())
        before = len(queue.order)
        queue.entries = {entry.key: (priority, entry) for priority, entry in best}
        queue.order = sorted((priority, key) for key, (priority, _) in queue.entries.items())
        queue.floor = floor
        self._changed(host, queue, before)

    def _changed(self, host: str, queue: HostQueue, size_before: int) -> None:
        self.size += len(queue.order) - size_before
        best = max(queue.floor, queue.order[-1][0]) if queue.order else queue.floor
        if best != queue.best:
            self.ranking.discard(rank(queue.best, host))
            queue.best = best
            if best > NOTHING:
                self.ranking.add(rank(best, host))
        if best == NOTHING:
            del self.queues[host]

    def _shrink(self) -> None:
        """Leave the worst hosts to the store. Their rank stays, as their floor."""
        for _, _, host in reversed(self.ranking):
            if self.size <= self.capacity * 0.75:
                break
            self.size -= len(self.queues[host].order)
            self.queues[host].trim(0)
