"""Several workers on one crawl, coordinated by the store and nothing else.

Workers commit side by side. Each writes the rows of its own hosts, and leaves in the inbox what it has for the others.
Only the last statements of a step, which count its pages, hold the run's row. A step that may touch any host, as for
the user's commands, waits until it is alone.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from focused.crawling.blocks import apply_blocks
from focused.crawling.commit.delivery import deliver
from focused.crawling.step import Owner, Step
from focused.frontier.dispatch import Dispatch
from focused.records.entry import Entry, Kind, State
from focused.records.outcome import Outcome
from focused.records.priority import NOTHING, Priority
from focused.store import Database
from focused.store.inbox import Letter, LetterKind
from focused.store.topics import RENEWAL
from focused.store.workers import Worker

POLL_INTERVAL = 0.25
_REFILLED_AT_ONCE, _HOSTS_REMEMBERED = 64, 100_000
_SAFE_SHARE_OF_LEASE = 0.8  # a worker stops before its lease ends, so that its last requests are over too
_BALANCING_SECONDS_A_HOST = 1e-4  # counting hosts takes time, so the more there are the less often it is done
_LEAST_WINDOW = 2
# A lone worker fetches the best links of all hosts. Each of several keeps within this share of the window from the top.
_RANKS_A_SLOT = 0.4


@dataclass(slots=True)
class _News:
    """What one step learned. It takes effect after the commit."""

    lease_ends: float
    allowance: float
    claimed: dict[str, float] = field(default_factory=dict)  # host: when its rest ends
    best_by_topic: dict[str, dict[str, Priority]] = field(default_factory=dict)
    others_best: dict[str, list[float]] = field(default_factory=dict)
    addressed: set[str] = field(default_factory=set)  # hosts
    workers: int = 1
    has_news: bool = False  # for this worker's own hosts
    is_over: bool = False


class Cluster:
    def __init__(self, db: Database, run: int, dispatch: Dispatch, lease: float) -> None:
        self.run, self.dispatch, self.lease = run, dispatch, lease
        self.id = db.workers.add(run, lease)
        self.owned: set[str] = set()
        self.news = _News(lease_ends=-inf, allowance=0)
        self._pending = self.news
        self._is_in_step = False
        self._others: list[Worker] = []
        self._regained: dict[str, float] = {}
        self._registered: set[str] = set()
        self._judged: set[int] = set()  # in the last step
        self._balanced_at, self._host_count = -inf, 0
        dispatch.may_fetch_until = -inf

    def owns(self, outcomes: Sequence[Outcome]) -> bool:
        """As far as this worker knows."""
        hosts = {each.entry.host for each in outcomes if each.entry.kind != Kind.ROBOTS}
        return not self._is_in_step and hosts <= self.owned

    def enter(self, step: Step, is_beside: bool) -> bool:
        """The first thing in a step. False if the lease has run out, so that the step must be made alone."""
        db, has_lease = step.db, step.db.workers.hold(self.id, self.lease)
        if is_beside and not has_lease:
            return False
        if not has_lease:
            db.workers.add(self.run, self.lease, self.id)
        self._others = [worker for worker in db.workers.drop_expired() if worker.id != self.id]
        self._regained = {}
        if self._is_in_step or not has_lease:  # our last step broke off
            self._give_up(self.owned)
            self._regained = db.workers.hosts_of(self.id)
        self._is_in_step = True
        step.owner = Owner(self.id, self.owned, bool(self._others)) if is_beside else None
        return True

    def catch_up(self, step: Step) -> None:
        """Take what other workers have learned since this one last wrote."""
        db = step.db
        step.pages, revisions = db.pages.last_number(), db.topics.revisions()
        for topic in step.topics:
            has_new_strategy = topic.strategy_revision != revisions.get((topic.name, "strategy"), 0)
            if topic.judge.revision != revisions.get((topic.name, "classifier")):
                topic.restore(db)
                # The renewal may have passed these before their commit.
                if terms := db.pages.terms(db.verdicts.hold(topic.name, self._judged)):
                    step.judge_again(topic, terms)
            elif has_new_strategy:
                topic.restore_strategy(db)
            if has_new_strategy:
                topic.wants_rescoring = topic.is_strategy_anothers = True
            topic.is_renewing = (topic.name, RENEWAL) in revisions
        if step.owner is None:
            for topic in step.topics:
                apply_blocks(db, topic)
            deliver(step, db.inbox.take_requests())

    def still_ours(self, step: Step, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """After a lost lease, or a commit whose answer was lost, a fetch may have been recorded already."""
        rows = step.db.queue.entries(outcome.entry.key for outcome in outcomes)
        return [each for each in outcomes if each.entry.key not in rows or rows[each.entry.key].state == State.QUEUED]

    def share(self, step: Step, rescored: dict[str, dict[str, Priority]]) -> None:
        """Send and receive. `rescored` has every host of the topics that a step alone has scored again."""
        db, news = step.db, _News(self.dispatch.clock() + _SAFE_SHARE_OF_LEASE * self.lease, inf)
        touched = (step.offered_hosts() - self.owned).union(step.withdrawn_from, *rescored.values())
        has_new_hosts = self._post(step, touched)
        news.addressed = {letter.host for letter in step.letters}
        pause = max(self._host_count * _BALANCING_SECONDS_A_HOST, 0 if has_new_hosts else POLL_INTERVAL)
        news.claimed = self._balance(step) if step.steady - self._balanced_at >= pause else {}
        news.claimed = {name: until + step.skew for name, until in (news.claimed | self._regained).items()}
        step.owner = step.owner and step.owner._replace(hosts=self.owned | news.claimed.keys())
        deliver(step, letters := db.inbox.take_own(self.id))
        changed = {letter.host for letter in letters if letter.kind == LetterKind.NEWS} | news.claimed.keys()
        changed |= self.owned if step.rescored else set()
        for name in self.dispatch.frontier.lanes if changed else ():
            news.best_by_topic[name] = dict.fromkeys(changed, NOTHING) | db.evidence.best_by_host(name, changed)
        for worker in self._others:
            for name, best in json.loads(worker.best).items():
                news.others_best.setdefault(name, []).extend(best)
        for scores in news.others_best.values():
            scores.sort(reverse=True)
        news.has_news = bool(changed or step.errands or any(scored for _, scored in step.offers))
        is_busy = news.has_news or self.dispatch.has_work()
        if step.owner is None:
            db.workers.extend_leases()
        db.workers.renew(self.id, self.lease, is_busy, json.dumps(self.dispatch.best_soon()))
        news.workers, news.is_over = len(self._others) + 1, not (is_busy or db.workers.is_work_left())
        self._pending, self._judged = news, step.judged

    def reserve(self, step: Step, fetched: int, settled: Sequence[Entry]) -> None:
        """Pages are set aside before they are fetched, so that all the workers together keep to the budget."""
        dispatch, news = self.dispatch, self._pending
        if (limit := dispatch.budget.options.max_pages) is None:
            return
        with dispatch.lock:
            dispatch.allowance = min(dispatch.allowance, dispatch.pages_out())  # until the answer is in
            out = dispatch.pages_out(without=settled)
            wants_more = news.has_news or (dispatch.has_work() and not dispatch.is_outbid())
        news.allowance = step.db.workers.reserve(self.id, out, 2 * dispatch.concurrency * wants_more, limit - fetched)

    def apply(self) -> None:
        """After the commit, under the dispatch's lock."""
        news = self.news = self._pending
        frontier, self._is_in_step = self.dispatch.frontier, False
        self.owned |= news.claimed.keys()
        if len(self._registered) < _HOSTS_REMEMBERED:
            self._registered |= news.addressed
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

    def share_window(self, window: int) -> None:
        """`window` is that of the whole crawl."""
        self.dispatch.window = max(window // self.news.workers, min(window, _LEAST_WINDOW))
        self.dispatch.lowest_rank = int(_RANKS_A_SLOT * window)

    def leave(self, step: Step) -> bool:
        """In a step alone. Return whether this was the last worker."""
        db = step.db
        db.workers.remove(self.id)
        if others := db.workers.drop_expired():
            self._post(step, step.offered_hosts())
            db.workers.extend_leases()
        return not others

    def _post(self, step: Step, touched: set[str]) -> bool:
        """The step's letters, and news for the hosts whose queues it has changed. Return whether any host is new."""
        step.letters += [Letter(name, LetterKind.NEWS) for name in touched]
        has_new_hosts = step.db.workers.register({letter.host for letter in step.letters} - self._registered)
        step.db.inbox.post(step.letters)
        return has_new_hosts

    def _balance(self, step: Step) -> dict[str, float]:
        counts, others = step.db.workers.count_hosts(), self._others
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
