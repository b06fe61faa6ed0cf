"""A crawl, without Scrapy and without a network: ask it what is next, and tell it what came of a fetch."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from threading import Lock

import numpy as np

from focused.crawl.budget import Budget
from focused.crawl.definitions import save_plan, stored_analyser, stored_topics
from focused.crawl.pacing import Pacing
from focused.crawl.plan import Plan
from focused.crawl.pursuit import Pursuit
from focused.crawl.recording import record
from focused.crawl.steering import apply_commands
from focused.crawl.step import Step
from focused.crawl.upkeep import Upkeep
from focused.frontier.frontier import Frontier
from focused.frontier.hosts import Hosts
from focused.frontier.lane import Lane
from focused.records.entry import EXAMPLE_SCORE, PINNED, Entry, Kind
from focused.records.outcome import Outcome, OwnItem, Result
from focused.store import Store

# A request that takes longer no longer counts against the window, or slow hosts would set the pace for all.
_SLOW = 0.25
_POLL_INTERVAL = 1.0
# How long a crawl with nothing else to do waits for a retry; and one that has not reached any page.
_RETRY_PATIENCE, _START_PATIENCE = 40.0, 3.0


class Crawl:
    """Methods that say "memory only" are quick, and safe beside the others, which one thread calls in turn."""

    def __init__(
        self,
        store: Store,
        plan: Plan,
        spider: str = "topic",
        agent: str = "focused",
        clock: Callable[[], float] = time.time,
        seed: int = 0,
        class_path: str | None = None,
    ) -> None:
        self.store, self.options, self.spider, self.agent, self.clock = store, plan.options, spider, agent, clock
        self.frontier = Frontier(Hosts(self.options.delay, self.options.host_concurrency), self.options.focus)
        self.results: Counter[Result] = Counter()
        self.first_failure: Outcome | None = None
        self._lock = Lock()
        self._downloading: dict[int, float] = {}  # key: since when
        self._polled_at = clock()
        with store.write() as db:
            names = save_plan(db, plan)
            self.analyser = stored_analyser(db)
            random = np.random.default_rng(seed)
            self.pursuits = [Pursuit(topic, self.analyser, random) for topic in stored_topics(db)]
            self.active = [pursuit for pursuit in self.pursuits if pursuit.name in names]
            self.names = names
            self.pages = db.pages.count()
            self._run = db.runs.start(class_path or spider, self.options.model_dump_json(exclude={"store"}), clock())
            for host, count in db.pages.count_by_host().items():
                self.frontier.hosts[host].pages = count
        self.frontier.lanes = {name: Lane() for name in names}
        self._pacing = Pacing()
        self._upkeep = Upkeep(self.active, spider)
        with self._step() as step:
            self._upkeep.begin(step, self.options.refresh)
            self._relevant_before = step.db.verdicts.count_relevant(names)
        self.budget = Budget(self.options, clock())

    def next(self) -> Entry | None:
        """The request to make now, if any. Memory only."""
        now = self.clock()
        with self._lock:
            self.frontier.wake_at = inf
            out = self.frontier.out
            if self.budget.spent_because(now) or len(self._downloading) >= self.options.concurrency:
                return None
            if not self.budget.has_room(sum(entry.kind != Kind.ROBOTS for entry in out.values())):
                return None
            young = [since for since in self._downloading.values() if now - since < _SLOW]
            if len(young) + len(out) - len(self._downloading) >= self._pacing.window(self.pages):
                self.frontier.wake_at = min(young, default=inf) + _SLOW
                return None
            if entry := self.frontier.take(now):
                self._downloading[entry.key] = now
            return entry

    def wake_at(self) -> float:
        """After `next` gave nothing: when to ask again, if no fetch ends before. Memory only."""
        return min(self.frontier.wake_at, self._polled_at + _POLL_INTERVAL, self._upkeep.retry_at)

    def release(self, entry: Entry, contacted: bool = True) -> None:
        """The download is over, and the host's delay begins. Only the first call counts. Memory only."""
        with self._lock:
            if self._downloading.pop(entry.key, None) is not None:
                self.frontier.hosts.end(entry.host, self.clock(), contacted)

    def judge(self, outcome: Outcome) -> None:
        """Give a page its verdicts. Memory only."""
        assert outcome.analysis, "only pages are judged"
        for pursuit in self.pursuits:
            judge, key = pursuit.judge, outcome.entry.key
            outcome.verdicts[pursuit.name] = judge.verdicts({key: outcome.analysis.terms})[key]
            outcome.judged_by[pursuit.name] = judge.revision

    def block_reason(self, entry: Entry) -> str | None:
        """A block may come after a URL was queued. Memory only."""
        reasons = [pursuit.scope.block(entry.url) for pursuit in self.active]
        return reasons[0] if all(reasons) else None

    def is_relevant(self, outcome: Outcome) -> bool:
        return any(outcome.verdicts[name].relevant for name in self.names if name in outcome.verdicts)

    def record(self, outcomes: Sequence[Outcome]) -> None:
        """Commit outcomes together, and learn from them."""
        for outcome in outcomes:
            self.release(outcome.entry)
        settled: list[tuple[Entry, bool]] = []
        with self._step(settled) as step:
            revisions = [pursuit.judge.revision for pursuit in self.active]
            added = record(step, outcomes)
            settled += [(outcome.entry, outcome.entry.key in added) for outcome in outcomes]
            fetched, relevant = self.budget.fetched, self.budget.relevant
            for outcome in outcomes:
                self._count(outcome, outcome.entry.key in added)
            if any(outcome.entry.kind == Kind.EXAMPLE for outcome in outcomes):
                self._upkeep.take_examples(step)
            self._pacing.after_pages(step, len(added))
            if revisions != [pursuit.judge.revision for pursuit in self.active]:
                self.budget.relevant = max(step.db.verdicts.count_relevant(self.names) - self._relevant_before, 0)
            step.db.runs.advance(self._run, self.budget.fetched - fetched, self.budget.relevant - relevant, step.now)

    def add(self, starts: Sequence[Entry] = (), items: Sequence[OwnItem] = ()) -> None:
        """Requests and items that come from no fetch, such as a spider's first."""
        with self._step() as step:
            for pursuit in self.active if not self.options.refresh else ():
                step.start_from(pursuit, starts)
            step.db.items.replace(None, items, step.now)

    def needs_tending(self) -> bool:
        """Memory only."""
        return bool(self.frontier.wanted) or self.clock() >= min(
            self._polled_at + _POLL_INTERVAL, self._upkeep.retry_at
        )

    def tend(self) -> None:
        """Bring into memory what the frontier asked for, the retries that are due, and the user's commands."""
        now = self.clock()
        with self._lock:
            wanted = [(topic, host, self.frontier.refill_size(host)) for topic, host in sorted(self.frontier.wanted)]
        with self.store.read() as db:
            for topic, host, size in wanted:
                best = db.evidence.best_of_host(topic, host, self.spider, size)
                with self._lock:
                    self.frontier.refill(topic, host, best, size)
            is_poll = now >= self._polled_at + _POLL_INTERVAL
            has_commands = is_poll and db.topics.has_commands()
        if is_poll:
            self._polled_at = now
        if has_commands or now >= self._upkeep.retry_at:
            with self._step() as step:
                apply_commands(step)
                self._upkeep.release_retries(step)

    def stop_reason(self) -> str | None:
        """Why the crawl is over, or None while it is not. Memory only."""
        now = self.clock()
        with self._lock:
            if self.frontier.out:
                return None
            if reason := self.budget.spent_because(now):
                return reason
            if self.frontier.has_work():
                return None
        if self._upkeep.retry_at - now < (_RETRY_PATIENCE if self.pages else _START_PATIENCE):
            return None
        if self._upkeep.retry_at < inf:
            return "only retries are left, and they are not due yet"
        return "every page that was due is revisited" if self.options.refresh else "no link is left to follow"

    def close(self, reason: str) -> None:
        with self._step() as step:
            self._pacing.end(step)
            step.db.runs.stop(self._run, reason, step.now)

    def _count(self, outcome: Outcome, is_new: bool) -> None:
        if outcome.entry.kind == Kind.ROBOTS:
            return
        self.results[outcome.result] += 1
        if outcome.result in (Result.FETCHED, Result.NOT_MODIFIED):
            self.budget.count(self.is_relevant(outcome))
            self.budget.relevant += is_new and self.is_relevant(outcome)
        elif outcome.reason and not self.first_failure:
            self.first_failure = outcome

    @contextmanager
    def _step(self, settled: Sequence[tuple[Entry, bool]] = ()) -> Iterator[Step]:
        with self.store.write() as db:
            step = Step(db, self.pursuits, self.clock(), self.pages)
            yield step
            best_by_host = {name: db.evidence.best_by_host(name) for name in step.rescored if name in self.names}
        self._upkeep.retry_at = min(self._upkeep.retry_at, step.next_due)
        with self._lock:
            self.pages = step.pages
            for entry, added_page in settled:
                self.frontier.settle(entry, added_page)
            for origin, rules in step.rules:
                self.frontier.learn_rules(origin, rules, self.agent)
            for entry in step.errands:
                self.frontier.add_errand(entry)
            for topic, scored in step.offers:
                self.frontier.offer(topic, scored)
            for name, best in best_by_host.items():
                self.frontier.lanes[name].reset(best)
            self._set_limits()

    def _set_limits(self) -> None:
        for pursuit in self.active:
            lane, topic = self.frontier.lanes[pursuit.name], pursuit.topic
            lane.may_wait = pursuit.strategy.scores_are_proportional
            lane.max_pages_per_host = topic.max_pages_per_host or inf
            lane.min_score = PINNED if self.options.refresh else topic.min_link_score
            if self._upkeep.awaits_examples:
                lane.min_score = EXAMPLE_SCORE
