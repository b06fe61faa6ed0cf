"""The part of a crawl that lives in memory: what may go now, and whether anything is left to go."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from threading import RLock

from focused.frontier.budget import Budget
from focused.frontier.frontier import Frontier
from focused.frontier.hosts import Hosts
from focused.records.entry import Entry, Kind
from focused.records.priority import Priority, Tier
from focused.topics.options import Options

# A request that takes longer no longer counts against the window, or slow hosts would set the pace for all.
_SLOW = 0.25
_LONGEST_STAY = 15 * 60.0
_HOSTS_LOOKED_AT = 64


class Dispatch:
    """Two threads use it. Hold `lock` to touch the frontier."""

    def __init__(self, options: Options, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.concurrency = options.concurrency
        self.frontier = Frontier(Hosts(options.delay, options.host_concurrency, options.patience), options.focus)
        self.budget = Budget(options, clock())
        self.lock = RLock()
        self.window = 1  # how many fetches may be out whose verdicts are not known yet
        self.may_fetch_until = inf  # in a cluster: the end of this worker's lease
        self.allowance: float = inf  # in a cluster: its share of the pages left
        self.others_best: dict[str, list[float]] = {}  # in a cluster: the other workers' `best_soon`, merged
        self.lowest_rank = 1  # in a cluster: a worker waits while this many of those links are better than its own
        self._downloading: dict[int, float] = {}  # key: since when

    def next(self) -> Entry | None:
        now = self.clock()
        with self.lock:
            self.frontier.wake_at = inf
            if len(self._downloading) >= self.concurrency or now >= self.may_fetch_until or self.is_outbid():
                return None
            pages_out = self.pages_out()
            if self.budget.spent_because(now) or not self.budget.has_room(pages_out) or pages_out >= self.allowance:
                return None
            young = [since for since in self._downloading.values() if now - since < _SLOW]
            if len(young) + len(self.frontier.out) - len(self._downloading) >= self.window:
                self.frontier.wake_at = min(young, default=inf) + _SLOW
                return None
            if entry := self.frontier.take(now):
                self._downloading[entry.key] = now
            return entry

    def release(self, entry: Entry, contacted: bool) -> None:
        with self.lock:
            if self._downloading.pop(entry.key, None) is not None:
                self.frontier.hosts.end(entry.host, self.clock(), contacted)

    def pages_out(self, without: Sequence[Entry] = ()) -> int:
        with self.lock:
            return _count_pages(self.frontier.out.values()) - _count_pages(without)

    def has_work(self) -> bool:
        """Whether a fetch is out, or a link waits on a host that is worth staying for."""
        hosts, latest = self.frontier.hosts, self.clock() + _LONGEST_STAY
        with self.lock:
            return bool(self.frontier.out) or any(
                not hosts.is_down(name) and hosts.ready_at(name) < latest for name in self.hosts_with_links()
            )

    def hosts_with_links(self) -> Iterator[str]:
        return (name for lane in self.frontier.lanes.values() for _, name in self.frontier.open_hosts(lane))

    def is_outbid(self) -> bool:
        """Whether other workers have one far better link or many better ones, for every topic."""
        return bool(self.others_best) and all(
            lane.may_wait and lane.ranking and lane.best < Priority(Tier.LINK, self._score_to_match(topic))
            for topic, lane in self.frontier.lanes.items()
        )

    def _score_to_match(self, topic: str) -> float:
        scores, focus = self.others_best.get(topic), self.frontier.focus
        if not (scores and focus):
            return 0.0
        return max(focus * scores[0], scores[self.lowest_rank - 1] if len(scores) >= self.lowest_rank else 0.0)

    def best_soon(self) -> dict[str, list[float]]:
        """For each topic, the best score that could be fetched in a moment, then that of each further ready host."""
        hosts, now = self.frontier.hosts, self.clock()
        found: dict[str, list[float]] = {}
        with self.lock:
            for topic, lane in self.frontier.lanes.items():
                for (tier, score), name in islice(self.frontier.open_hosts(lane), _HOSTS_LOOKED_AT):
                    is_ready = hosts.ready_at(name) <= now if topic in found else hosts.is_ready_soon(name, now)
                    if tier == Tier.LINK and is_ready:
                        found.setdefault(topic, []).append(score)
            room = self.concurrency - len(self._downloading)  # nobody should wait for what slow answers keep back
        return {topic: scores[: max(room, 1)] for topic, scores in found.items()}


def _count_pages(entries: Iterable[Entry]) -> int:
    return sum(entry.kind != Kind.ROBOTS for entry in entries)
