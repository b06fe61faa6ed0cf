"""Several workers on one crawl, coordinated by the store and nothing else.

Writers take turns, so each step sees all earlier ones whole. At the end of each, a worker renews its lease, evens out
the hosts, marks the hosts that it gave new links, and reads the marks that others left on its own.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, inf

from focused.crawling.blocks import apply_blocks
from focused.crawling.step import Step
from focused.frontier.dispatch import Dispatch
from focused.records.entry import Entry, State
from focused.records.outcome import Outcome
from focused.records.priority import NOTHING, Priority
from focused.store import Database
from focused.store.workers import Worker

POLL_INTERVAL = 0.25
_REFILLED_AT_ONCE = 64
_SAFE_SHARE_OF_LEASE = 0.8  # a worker stops before its lease ends, so that its last requests are over too
_BALANCING_SECONDS_A_HOST = 1e-4  # counting hosts takes time, so the more there are the less often it is done


@dataclass(slots=True)
class _News:
    """What one step learned. It takes effect after the commit."""

    seen: int
    lease_ends: float
    allowance: float
    claimed: dict[str, float] = field(default_factory=dict)  # host: when its rest ends
    best_by_topic: dict[str, dict[str, Priority]] = field(default_factory=dict)
    others_best: dict[str, float] = field(default_factory=dict)
    workers: int = 1
    is_over: bool = False


class Cluster:
    def __init__(self, db: Database, run: int, dispatch: Dispatch, lease: float) -> None:
        self.run, self.dispatch, self.lease = run, dispatch, lease
        self.id = db.workers.add(run, lease)
        self.owned: set[str] = set()
        self.news = _News(seen=0, lease_ends=-inf, allowance=0)
        self._pending = self.news
        self._is_in_step = False
        self._strategy_revisions: dict[str, int] = {}
        self._balanced_at, self._host_count = -inf, 0
        dispatch.may_fetch_until = -inf

    def catch_up(self, step: Step, is_poll: bool) -> None:
        """Take what other workers have learned since this one last wrote."""
        step.pages = step.db.pages.last_number()
        revisions = step.db.topics.revisions()
        for topic in step.topics:
            known = (topic.judge.revision, self._strategy_revisions.get(topic.name, 0))
            if known != (revisions.get((topic.name, "classifier")), revisions.get((topic.name, "strategy"), 0)):
                topic.restore(step.db)
            if is_poll:
                apply_blocks(step.db, topic)

    def still_ours(self, step: Step, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """After a lost lease, or a commit whose answer was lost, a fetch may have been recorded already."""
        rows = step.db.queue.entries(outcome.entry.key for outcome in outcomes)
        return [each for each in outcomes if each.entry.key not in rows or rows[each.entry.key].state == State.QUEUED]

    def share(self, step: Step, settled: Sequence[Entry], best_by_topic: dict[str, dict[str, Priority]]) -> None:
        """The last thing in a step. `best_by_topic` has every host of the topics that were scored again."""
        db, frontier = step.db, self.dispatch.frontier
        workers = db.workers.drop_expired()
        others = [worker for worker in workers if worker.id != self.id]
        still_held = {}
        if len(others) == len(workers) or self._is_in_step:  # our lease ran out, or our last step broke off
            self._give_up(self.owned)
            still_held = db.workers.hosts_of(self.id)
        self._is_in_step = True
        touched = {entry.host for _, scored in step.offers for entry, _ in scored} - self.owned
        stamp = db.workers.mark(touched.union(step.withdrawn_from, *best_by_topic.values()))
        news = _News(stamp, self.dispatch.clock() + _SAFE_SHARE_OF_LEASE * self.lease, inf, workers=len(others) + 1)
        if step.steady - self._balanced_at >= self._host_count * _BALANCING_SECONDS_A_HOST:
            news.claimed = self._balance(step, others)
        news.claimed |= still_held
        news.claimed = {name: until + step.skew for name, until in news.claimed.items()}
        changed = db.workers.marked_since(self.id, self.news.seen) | news.claimed.keys()
        for name in frontier.lanes if changed else ():
            news.best_by_topic[name] = dict.fromkeys(changed, NOTHING) | db.evidence.best_by_host(name, changed)
        for worker in others:
            for name, best in json.loads(worker.best).items():
                news.others_best[name] = max(best, news.others_best.get(name, -inf))
        best = self.dispatch.best_soon()
        has_news = bool(changed or step.errands or any(scored for _, scored in step.offers))
        is_busy = has_news or self.dispatch.has_work()
        reserved = self._reserve(step, news, others, settled, has_news)
        db.workers.renew(Worker(self.id, self.run, is_busy, reserved, stamp, json.dumps(best)), self.lease)
        news.is_over = not (is_busy or any(worker.is_busy for worker in others) or db.workers.has_unseen_marks())
        self._strategy_revisions = {key[0]: n for key, n in db.topics.revisions().items() if key[1] == "strategy"}
        self._pending = news

    def apply(self) -> None:
        """After the commit, under the dispatch's lock."""
        news = self.news = self._pending
        frontier, self._is_in_step = self.dispatch.frontier, False
        self.owned |= news.claimed.keys()
        for name, backoff_until in news.claimed.items():
            host = frontier.hosts[name]
            # Its last owner may have asked it a moment ago.
            host.ended_at, host.backoff_until = self.dispatch.clock(), max(host.backoff_until, backoff_until)
        for topic, best_by_host in news.best_by_topic.items():
            lane, are_few = frontier.lanes[topic], len(best_by_host) <= _REFILLED_AT_ONCE
            for name, best in best_by_host.items():
                if are_few and name in lane.queues and name not in news.claimed:
                    frontier.wanted.add((topic, name))  # what it holds keeps the worker fetching until then
                else:
                    lane.refill(name, [], best)
        self.dispatch.may_fetch_until, self.dispatch.allowance = news.lease_ends, news.allowance
        self.dispatch.others_best = news.others_best

    def leave(self, db: Database) -> bool:
        """Return whether this was the last worker."""
        db.workers.remove(self.id)
        return not db.workers.drop_expired()

    def _balance(self, step: Step, others: Sequence[Worker]) -> dict[str, float]:
        counts = step.db.workers.count_hosts()
        self._balanced_at, self._host_count = step.steady, sum(counts.values())
        fair, rest = divmod(self._host_count, len(others) + 1)
        fair += bool(rest) and all(counts.get(worker.id, 0) >= fair for worker in others)
        surplus = counts.get(self.id, 0) - fair
        if surplus > 0:
            with self.dispatch.lock:
                in_use = {entry.host for entry in self.dispatch.frontier.out.values()}
                idle = sorted(self.owned - in_use)[:surplus]
                self._give_up(set(idle))
            step.db.workers.release(idle)
        claimed = step.db.workers.claim(self.id, -surplus) if surplus < 0 and counts.get(None) else {}
        if claimed and any(topic.definition.max_pages_per_host for topic in step.topics):
            pages = step.db.pages.count_by_host()
            for name in claimed:
                self.dispatch.frontier.hosts[name].pages = pages.get(name, 0)
        return claimed

    def _give_up(self, hosts: set[str]) -> None:
        with self.dispatch.lock:
            for lane in self.dispatch.frontier.lanes.values():
                for name in hosts:
                    lane.refill(name, [], NOTHING)
            self.dispatch.frontier.wanted = {pair for pair in self.dispatch.frontier.wanted if pair[1] not in hosts}
            self.owned = self.owned - hosts

    def _reserve(
        self, step: Step, news: _News, others: Sequence[Worker], settled: Sequence[Entry], wants_more: bool
    ) -> int:
        """Pages are set aside before they are fetched, so that all the workers together keep to the budget."""
        run, budget = step.db.runs.get(self.run), self.dispatch.budget
        budget.fetched, budget.relevant = run.fetched, run.relevant
        if budget.options.max_pages is None:
            return 0
        free = budget.options.max_pages - run.fetched - sum(worker.reserved for worker in others)
        with self.dispatch.lock:
            out = self.dispatch.pages_out(without=settled)
            wanted = (
                ceil(free / (len(others) + 1))
                if wants_more or (self.dispatch.has_work() and not self.dispatch.is_outbid())
                else 0
            )
            news.allowance = reserved = max(out, min(wanted, 2 * self.dispatch.concurrency))
            self.dispatch.allowance = min(self.dispatch.allowance, reserved)
        return reserved
