"""The choice of the next request.

Invariants:
- An entry is out at most once: from `take` until `settle`, no lane holds it or accepts it.
- A host never has more requests out than it may, and gets none before its delay has passed.
- Nothing but robots.txt is asked of an origin whose rules are not known.
- Within a topic, no host that is ready has a better entry than the one given out.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from math import inf

from focused.frontier.hosts import Hosts
from focused.frontier.lane import REFILL_SIZE, Lane, rank
from focused.frontier.robots import Robots, Rules
from focused.records.entry import Entry, Kind
from focused.records.priority import NOTHING, Priority, Tier
from focused.records.urls import host_of, origin_of

_HOSTS_A_REFILL = 64


class Frontier:
    def __init__(self, hosts: Hosts, focus: float = 0.0) -> None:
        """`focus`: a link waits while it scores less than this share of the best one on a resting host."""
        self.hosts = hosts
        self.focus = focus
        self.robots = Robots()
        self.is_barred: Callable[[Entry], object] = lambda _: False  # it will be skipped, so its host is not asked
        self.lanes: dict[str, Lane] = {}
        self.out: dict[int, Entry] = {}
        self.wanted: set[tuple[str, str]] = set()  # (topic, host) to refill from the store
        self.wake_at = inf  # after a `take` that gave nothing: when a resting host is ready
        self._errands: list[Entry] = []  # robots.txt requests that were redirected

    def offer(self, topic: str, scored: Iterable[tuple[Entry, Priority]]) -> None:
        if (lane := self.lanes.get(topic)) is not None:
            for entry, priority in scored:
                if entry.key not in self.out:
                    lane.offer(entry, priority)

    def withdraw(self, entry: Entry) -> None:
        for lane in self.lanes.values():
            lane.remove(entry)

    def add_errand(self, entry: Entry) -> None:
        self._errands.append(entry)

    def learn_rules(self, origin: str, rules: Rules, agent: str) -> None:
        self.robots.learn(origin, rules)
        self.hosts[host_of(origin)].crawl_delay = self.robots.host_delay(origin, rules, agent)

    def refill_size(self, host: str) -> int:
        """Entries that are out still wait in the store, so ask for enough to get past them."""
        return REFILL_SIZE + sum(entry.host == host for entry in self.out.values())

    def refill(self, topic: str, host: str, best: list[tuple[Priority, Entry]], asked_for: int) -> None:
        self.wanted.discard((topic, host))
        floor = best[-1][0] if len(best) == asked_for else NOTHING
        self.lanes[topic].refill(host, [row for row in best if row[1].key not in self.out], floor)

    def take(self, now: float) -> Entry | None:
        """The best entry among the hosts that are ready. Topics take turns."""
        self.wake_at = inf
        for index, entry in enumerate(self._errands):
            if self._is_ready(entry.host, now):
                return self._give_out(self._errands.pop(index), now)
        for topic, lane in sorted(self.lanes.items(), key=lambda item: item[1].served):
            if chosen := self._choose(topic, lane, now):
                origin = origin_of(chosen.url)
                if not self.robots.are_fresh(origin, now) and not self.is_barred(chosen):
                    return self._give_out(self.robots.request(origin, chosen), now)
                lane.served += 1
                self.withdraw(chosen)
                self.hosts[chosen.host].pages += chosen.kind != Kind.REVISIT
                return self._give_out(chosen, now)
        return None

    def settle(self, entry: Entry, added_page: bool) -> None:
        """The entry's outcome is in the store."""
        del self.out[entry.key]
        if entry.kind not in (Kind.ROBOTS, Kind.REVISIT) and not added_page:
            self.hosts[entry.host].pages -= 1

    def _choose(self, topic: str, lane: Lane, now: float) -> Entry | None:
        worth = NOTHING
        for best, host in self.open_hosts(lane):
            if best < worth:
                return None
            head = lane.queues[host].head
            has_rules_coming = head is not None and origin_of(head.url) in self.robots.pending
            if not has_rules_coming and self._is_ready(host, now):
                if head is None:
                    self._want_refills(topic, lane, host)
                return head
            if lane.may_wait and worth is NOTHING and best.tier == Tier.LINK and self.hosts.is_ready_soon(host, now):
                worth = Priority(Tier.LINK, self.focus * best.score)
        return None

    def open_hosts(self, lane: Lane) -> Iterator[tuple[Priority, str]]:
        """The hosts that have something to fetch, best first, ready or not."""
        for _, _, host in lane.ranking:
            if (best := lane.queues[host].best) < lane.least:
                return
            if lane.max_pages_per_host == inf or best.tier or self.hosts[host].pages < lane.max_pages_per_host:
                yield best, host

    def _is_ready(self, host: str, now: float) -> bool:
        ready_at = self.hosts.ready_at(host)
        if ready_at > now:
            self.wake_at = min(self.wake_at, ready_at)
        return ready_at <= now

    def _want_refills(self, topic: str, lane: Lane, host: str) -> None:
        """The hosts that come next will need it too, and one trip to the store serves them all."""
        following = islice(lane.ranking.irange(rank(lane.queues[host].best, host)), _HOSTS_A_REFILL)
        self.wanted.update((topic, name) for _, _, name in following if lane.queues[name].head is None)

    def _give_out(self, entry: Entry, now: float) -> Entry:
        self.out[entry.key] = entry
        self.hosts.start(entry.host, now)
        return entry
