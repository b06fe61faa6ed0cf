"""A crawl, without Scrapy and without a network: ask it what is next, and tell it what came of a fetch."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from math import inf

import numpy as np

from focused.crawling import cluster
from focused.crawling.blocks import apply_blocks
from focused.crawling.commit.outcomes import record
from focused.crawling.commit.own_requests import Keys
from focused.crawling.hooks import RunContext, hooks_for
from focused.crawling.learning.pacing import Pacing
from focused.crawling.maintenance import Maintenance
from focused.crawling.setup.definitions import stored_analyser, stored_topics
from focused.crawling.setup.rereading import read_again
from focused.crawling.setup.starting import start_run
from focused.crawling.steering import apply_commands
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.crawling.transactions import Transactions
from focused.frontier.addresses import AddressGuard
from focused.frontier.clock import steady_clock
from focused.frontier.dispatch import Dispatch
from focused.frontier.ending import stop_reason
from focused.frontier.lane import Lane
from focused.frontier.outages import Outage, Outages
from focused.frontier.robots import Rules
from focused.frontier.tally import RETRY_PATIENCE, Tally
from focused.records.entry import Entry, Kind, State
from focused.records.outcome import Outcome, OwnItem
from focused.records.reason import Reason
from focused.store import Store
from focused.store.runs import HEARTBEAT
from focused.strategies import Strategy
from focused.strategies.registry import make_strategy
from focused.topics.plan import Plan
from focused.topics.topic import Topic

_POLL_INTERVAL = 1.0
_RETRIES_LOOKED_AT = 1000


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
        choose_strategy: Callable[[Topic], Strategy] = make_strategy,
    ) -> None:
        """`clock` gives the dates that are stored. Waits go by it too, unless it is the system's, which may be set."""
        calendar, clock = clock, steady_clock() if clock is time.time else clock
        self.store, self.spider, self.agent, self.clock = store, spider, agent, clock
        self.tally = Tally()
        self._pacing = Pacing()
        self._polled_at = clock()
        self._poll_interval = cluster.POLL_INTERVAL if store.is_shared else _POLL_INTERVAL
        with store.write() as db:
            last_run = db.runs.latest()
            run, self.names, self.options, is_joining = start_run(
                db, plan, class_path or spider, store.is_shared, calendar()
            )
            self._run = run.id
            self._dispatch = Dispatch(self.options, clock)
            self.frontier, self.budget = self._dispatch.frontier, self._dispatch.budget
            self.frontier.lanes = {name: Lane() for name in self.names}
            self.frontier.is_barred = self.block_reason
            self._outages = Outages(self.frontier.hosts, self.options.patience)
            self.guard = AddressGuard(self.options.allowed_networks)
            self.analyser, random = stored_analyser(db), np.random.default_rng(seed)
            read_again(lambda: nullcontext(db), self.analyser.selectors)
            self.topics = [TopicState(topic, self.analyser, random, choose_strategy) for topic in stored_topics(db)]
            self.active = [topic for topic in self.topics if topic.name in self.names]
            context = RunContext(self.topics, self.active, self.options, self.guard, spider)
            self.hooks = hooks_for(db, context)
            self._maintenance = Maintenance(self.active, spider, self.hooks)
            self._transactions = Transactions(store, db, context, self._dispatch, self._maintenance, calendar, agent)
            step = self._transactions.new_step(db)
            self._maintenance.begin(step, self.options, is_joining)
            step.seeded_names = db.hosts.seeded_names()
            soon = db.queue.in_state(State.DEFERRED, spider, step.steady + RETRY_PATIENCE, None, _RETRIES_LOOKED_AT)
            self.tally.stay_until = max((entry.due_at or 0 for entry in soon), default=-inf)
            for host, count in db.pages.count_by_host().items():
                self.frontier.hosts[host].pages = count
            if last_run and not is_joining and last_run.seen_at > step.now:  # the clock was set back since
                db.hosts.shift_backoffs(step.now - last_run.seen_at)
            for host, until in db.hosts.backing_off(step.now).items():
                self.frontier.hosts[host].backoff_until = until + step.skew
            self._transactions.join(step, run)
        self._cluster = self._transactions.cluster
        self._transactions.apply(step)
        self.budget.started_at = run.started_at + step.skew if is_joining else clock()

    @property
    def pages(self) -> int:
        """In the store. Memory only."""
        return self._transactions.pages

    def next(self) -> Entry | None:
        """The request to make now, if any. Memory only."""
        return self._dispatch.next()

    def wake_at(self) -> float:
        """After `next` gave nothing: when to ask again, if no fetch ends before. Memory only."""
        return min(self.frontier.wake_at, self._maintain_at())

    def release(self, entry: Entry, contacted: bool = True) -> None:
        """The download is over, and the host's delay begins. Only the first call counts. Memory only."""
        self._dispatch.release(entry, contacted)

    @property
    def revisit_interval(self) -> float:
        return self._maintenance.schedule.interval

    def has_lease(self) -> bool:
        """False when other workers may have taken this one's hosts. Memory only."""
        return self.clock() < self._dispatch.may_fetch_until

    def learn_rules(self, origin: str, rules: Rules) -> None:
        """Of a robots.txt that was fetched beside the queue. Memory only."""
        with self._dispatch.lock:
            self.frontier.learn_rules(origin, rules, self.agent)

    def block_reason(self, entry: Entry) -> Reason | None:
        """A block may be set after a URL was queued. Memory only."""
        reasons = [topic.scope.block(entry.url) for topic in self.active]
        if all(reasons):
            return reasons[0]
        return next(filter(None, (hook.refusal(entry) for hook in self.hooks)), None)

    def record(self, outcomes: Sequence[Outcome]) -> None:
        """Commit outcomes together, and learn from them."""
        for outcome in outcomes:
            self.release(outcome.entry)
        has_example = any(outcome.entry.kind == Kind.EXAMPLE for outcome in outcomes)
        with self._transactions.step(outcomes, alone=has_example) as step:
            taken = self._cluster.still_ours(step, outcomes) if self._cluster else outcomes
            with self._dispatch.lock:
                step.findings = self._outages.observe(step.db, taken, step.steady, self._owns)
            taken = step.findings.outcomes
            pages_before = step.pages
            for hook in self.hooks:
                hook.preview(step, taken)
            record(step, taken)
            self._heed_outages(step, outcomes)
            if any(outcome.entry.kind == Kind.EXAMPLE for outcome in taken):
                self._maintenance.take_examples(step)
            self._pacing.after_pages(step, step.pages - pages_before)
            self._maintenance.tell_hooks(step, taken)
            fetched = [each for each in taken if each.is_page]
            step.fetched, step.relevant = len(fetched), sum(each.is_new_and_relevant(self.names) for each in fetched)
        self.tally.count(taken)
        own_faults = {key: at for key, at in step.retries.items() if key not in step.findings.confirmed}
        self.tally.note_retries(taken, own_faults, step.steady)
        were_relevant = [each.is_new_and_relevant(self.names) for each in fetched if _is_first_visit(each)]
        is_blind = self._maintenance.finds_unlinked_pages
        self.budget.note(were_relevant, [None if is_blind else topic.estimate for topic in self.active])
        if self.options.watch:
            with self._dispatch.lock:
                self._transactions.set_limits()

    def add(self, starts: Sequence[Entry] = (), items: Sequence[OwnItem] = ()) -> None:
        """Requests and items that come from no fetch, such as a spider's first."""
        with self._transactions.step(alone=True) as step:
            starts = list(map(Keys(step.db, starts).apart, starts))
            for topic in self.active if not self.options.refresh else ():
                step.start_from(topic, starts)
            step.db.items.replace(None, items, step.now)

    def needs_maintenance(self) -> bool:
        """Memory only."""
        return bool(self.frontier.wanted) or self.clock() >= self._maintain_at() or self._is_sources_turn()

    def maintain(self) -> None:
        """Bring into memory what the frontier asked for, what has come due, and the user's commands."""
        now, frontier, maintenance = self.clock(), self.frontier, self._maintenance
        is_poll = now >= self._polled_at + self._poll_interval
        with self._dispatch.lock:
            wanted = [(topic, host, frontier.refill_size(host)) for topic, host in sorted(frontier.wanted)]
        with self.store.read(by_index=True) as db:
            for topic, host, size in wanted:
                best = db.evidence.best_of_host(topic, host, self.spider, size)
                with self._dispatch.lock:
                    frontier.refill(topic, host, best, size)
            has_commands = is_poll and db.topics.has_commands()
            for state in self.topics if is_poll and self._cluster else ():
                apply_blocks(db, state)
        is_sources_turn, is_learning = self._is_sources_turn(), any(topic.is_renewing for topic in self.topics)
        heartbeat = cluster.POLL_INTERVAL / 2 if self._cluster else HEARTBEAT
        is_silent = now - self._transactions.written_at >= heartbeat
        if has_commands or (is_poll and (is_silent or is_learning)) or now >= self._due_at() or is_sources_turn:
            with self._transactions.step(alone=has_commands or is_sources_turn) as step:
                if has_commands:
                    apply_commands(step)
                if not (has_commands and self._transactions.others_are_there):  # they would wait for the refit
                    self._pacing.after_pages(step, 0)
                maintenance.release_what_is_due(step, self.options.watch)
                if is_sources_turn:
                    maintenance.turn_to_sources(step)
        if is_poll:
            self._polled_at = now
            self.budget.store_size = self.store.size() if self.options.max_store_size else 0

    def stop_reason(self) -> Reason | None:
        """Why the crawl is over, or None while it is not. Memory only."""
        more_may_come = self._maintenance.sources_may_have_more or self._transactions.others_are_busy
        return stop_reason(self._dispatch, self._outages, self.tally, self._maintenance.retry_at, more_may_come)

    def awaited(self) -> tuple[Outage, float] | None:
        """The outage that holds up the whole crawl, and for how many more seconds at most. Memory only."""
        with self._dispatch.lock:
            now, hosts = self.clock(), self.frontier.hosts
            if any(not hosts[name].failures for name in self._dispatch.hosts_with_links()):
                return None
            found = self._outages.awaited(now)
            return found and (found[0], found[1] - now)

    def close(self, reason: Reason) -> None:
        with self.store.write() as db:
            step = self._transactions.new_step(db)
            if self._cluster:
                self._cluster.catch_up(step)
            if self._cluster is None or self._cluster.leave(step):
                self._pacing.end(step)
                db.runs.stop(self._run, reason, step.now)
                self.budget.relevant = self._transactions.count.relevant(db)

    def _heed_outages(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        rests = self.frontier.hosts.long_backoffs({each.entry.host for each in outcomes}, step.steady)
        step.db.hosts.save_backoffs({name: step.now + left for name, left in rests.items()})
        step.errands += step.findings.probes
        if keys := step.findings.recovered:
            step.requeue([entry for entry in step.db.queue.entries(keys).values() if entry.state == State.DEFERRED])
            self._maintenance.release_what_is_due(step, is_watching=False)

    def _owns(self, host: str) -> bool:
        return self._cluster is None or host in self._cluster.owned

    def _is_sources_turn(self) -> bool:
        if not self._maintenance.sources_may_have_more or self._transactions.others_are_busy:
            return False
        return not (self._dispatch.has_work() or self.budget.spent_because(self.clock()))

    def _due_at(self) -> float:
        return min(self._maintenance.retry_at, self._maintenance.revisit_at)

    def _maintain_at(self) -> float:
        return min(self._polled_at + self._poll_interval, self._due_at())


def _is_first_visit(outcome: Outcome) -> bool:
    return outcome.entry.policy.is_page and outcome.entry.kind != Kind.REVISIT
