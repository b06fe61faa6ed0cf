"""The frontier against a plain dictionary that stands for the store."""

from collections import Counter
from random import Random

import pytest

from focused.frontier.frontier import Frontier
from focused.frontier.hosts import Hosts
from focused.frontier.lane import Lane
from focused.frontier.robots import Rules
from focused.records.entry import Entry, Kind
from focused.records.priority import Priority, Tier

DELAY = 1.0


def link(score):
    return Priority(Tier.LINK, score)


def frontier_with(hosts, focus=0.0, capacity=100_000, topics=("t",)):
    frontier = Frontier(Hosts(DELAY, 1), focus)
    frontier.lanes = {topic: Lane(capacity) for topic in topics}
    for host in hosts:
        frontier.learn_rules(f"http://{host}", Rules.parse(b"", 0), "focused")
    return frontier


@pytest.mark.parametrize("seed", range(10))
def test_invariants(seed):
    random, hosts = Random(seed), [f"host{n}.test" for n in range(6)]
    frontier = frontier_with(hosts, capacity=150)
    waiting, out, done, ended, now = {}, {}, set(), Counter(), 10.0
    for _ in range(400):
        for _ in range(random.randrange(12)):
            entry = Entry.of(f"http://{random.choices(hosts, [20, 1, 1, 1, 1, 1])[0]}/{random.randrange(900)}")
            if entry.key not in done:
                waiting[entry.key] = (Priority(random.choices(list(Tier), [20, 1, 1, 1])[0], random.random()), entry)
                frontier.offer("t", [waiting[entry.key][::-1]])
        while (entry := frontier.take(now)) is None and frontier.wanted:
            for topic, host in list(frontier.wanted):
                size = frontier.refill_size(host)
                rows = sorted((row for row in waiting.values() if row[1].host == host), key=lambda row: row[0])[::-1]
                frontier.refill(topic, host, rows[:size], size)
        ready = [row for row in waiting.values() if row[1].host not in out and ended[row[1].host] + DELAY <= now]
        assert entry == (max(ready, key=lambda row: row[0])[1] if ready else None)
        assert frontier.lanes["t"].size <= 150 + 33 * len(hosts)
        if entry:
            out[entry.host] = entry
        now += random.random() / 2
        if out and random.random() < 0.7:
            entry = out.pop(random.choice(sorted(out)))
            frontier.hosts.end(entry.host, now, contacted=True)
            frontier.settle(entry, added_page=True)
            ended[entry.host] = now
            done.add(waiting.pop(entry.key)[1].key)
    assert len(done) > 100


def test_robots_txt_comes_first_and_once():
    frontier = frontier_with([])
    frontier.offer("t", [(Entry.of("http://a.test/1"), link(1)), (Entry.of("http://a.test/2"), link(1))])
    assert frontier.take(0).kind == Kind.ROBOTS
    frontier.hosts.end("a.test", 0, contacted=True)
    assert frontier.take(5) is None


@pytest.mark.parametrize(("focus", "goes"), [(0.0, True), (0.5, False)])
def test_focus_waits_for_a_resting_host_with_a_far_better_link(focus, goes):
    frontier = frontier_with(["good.test", "poor.test"], focus)
    frontier.lanes["t"].may_wait = True
    frontier.offer(
        "t",
        [
            (Entry.of(f"http://{url}"), link(s))
            for url, s in (("good.test/1", 1), ("good.test/2", 1), ("poor.test/", 0.1))
        ],
    )
    frontier.hosts.end(frontier.take(0).host, 0, contacted=True)
    assert (frontier.take(0.1) is not None) == goes


def test_topics_take_turns():
    hosts = [f"host{n}.test" for n in range(8)]
    frontier = frontier_with(hosts, topics=("high", "low"))
    frontier.offer("high", [(Entry.of(f"http://{host}/high"), link(9)) for host in hosts])
    frontier.offer("low", [(Entry.of(f"http://{host}/low"), link(0.1)) for host in hosts])
    assert Counter(frontier.take(0).url.rpartition("/")[2] for _ in hosts) == {"high": 4, "low": 4}
