"""What every step goes through: it is opened, alone or beside other workers, committed, and told to the frontier."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import inf

from focused.crawling.cluster import Cluster
from focused.crawling.hooks import RunContext
from focused.crawling.learning.pacing import window_at
from focused.crawling.maintenance import Maintenance
from focused.crawling.run_count import RunCount
from focused.crawling.step import Step
from focused.frontier.dispatch import Dispatch
from focused.frontier.traps import Traps
from focused.records.outcome import Change, Outcome
from focused.records.priority import Priority, Tier
from focused.store import Database, Store
from focused.store.runs import Run


class Transactions:
    count: RunCount

    def __init__(
        self,
        store: Store,
        db: Database,
        context: RunContext,
        dispatch: Dispatch,
        maintenance: Maintenance,
        calendar: Callable[[], float],
        agent: str,
    ) -> None:
        self._store, self._context, self._options = store, context, context.options
        self._dispatch, self._maintenance, self._calendar, self._agent = dispatch, maintenance, calendar, agent
        self._traps = Traps(context.options.trap_limit, db.hosts.traps())
        self.cluster: Cluster | None = None
        self.pages, self.written_at = db.pages.count(), dispatch.clock()

    @property
    def others_are_there(self) -> bool:
        return self.cluster is not None and self.cluster.news.workers > 1

    @property
    def others_are_busy(self) -> bool:
        return self.cluster is not None and not self.cluster.news.is_over

    def new_step(self, db: Database) -> Step:
        hooks, robots = self._maintenance.hooks, self._dispatch.frontier.robots
        step = Step(db, self._context.topics, self._calendar(), self.pages, hooks, robots, self._traps)
        step.is_refresh, step.schedule = bool(self._options.refresh or self._options.watch), self._maintenance.schedule
        step.skew = self._dispatch.clock() - step.now
        return step

    def join(self, step: Step, run: Run) -> None:
        """The end of the first step, whose transaction is the caller's."""
        self.count = RunCount(step.db, run, list(self._dispatch.frontier.lanes))
        if self._store.is_shared:
            self.cluster = Cluster(step.db, run.id, self._dispatch, self._options.lease)
            step.db.workers.register_fetched()
            self.cluster.enter(step, is_beside=False)
        self._end(step, ())

    @contextmanager
    def step(self, outcomes: Sequence[Outcome] = (), alone: bool = False) -> Iterator[Step]:
        team = self.cluster
        alone |= self._maintenance.awaits_examples or any(hook.writes_alone for hook in self._maintenance.hooks)
        with ExitStack() as transaction:
            for is_beside in (True, False) if team and team.owns(outcomes) and not alone else (False,):
                transaction.close()
                db = transaction.enter_context(self._store.write(self._options.lease / 2, beside=is_beside))
                step = self.new_step(db)
                if team is None or team.enter(step, is_beside):
                    break
            if team:
                team.catch_up(step)
                if self._maintenance.awaits_examples:
                    self._maintenance.take_examples(step)
            yield step
            self._maintenance.fetch_pruned_bodies(step)
            if step.has_new_revisits and step.is_refresh:
                self._maintenance.queue_revisits(step, self._options.watch)
            self._end(step, outcomes)
        self.apply(step, outcomes)

    def _end(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        team, db = self.cluster, step.db
        rescored = step.rescored.intersection(self._dispatch.frontier.lanes) if step.owner is None else ()
        best_by_topic = {name: db.evidence.best_by_host(name) for name in rescored}
        if team:
            team.share(step, best_by_topic)
        else:
            step.best_by_topic = best_by_topic
        self.count.add(step)
        if team:
            team.reserve(step, self.count.totals[0], [outcome.entry for outcome in outcomes])

    def apply(self, step: Step, outcomes: Sequence[Outcome] = ()) -> None:
        """After the commit: tell the frontier what the store now holds."""
        frontier, budget, team = self._dispatch.frontier, self._dispatch.budget, self.cluster
        if not step.findings.recovered:  # or it was read from the store
            self._maintenance.retry_at = min([self._maintenance.retry_at, *step.retries.values()])
        self.written_at = self._dispatch.clock()
        for name in step.seeded_names if not self._options.guard_seeds else ():
            self._context.guard.trust(name)
        with self._dispatch.lock:
            self.pages = step.pages
            if any(outcome.download or outcome.is_page for outcome in outcomes):
                frontier.hosts.answered_at = step.steady
            budget.fetched, budget.relevant = self.count.totals
            for outcome in outcomes:
                frontier.settle(outcome.entry, outcome.change is Change.NEW)
            for origin, rules in step.rules:
                frontier.learn_rules(origin, rules, self._agent)
            for entry in step.errands:
                frontier.add_errand(entry)
            for name, scored in step.offers:
                frontier.offer(name, [pair for pair in scored if pair[0].host in team.owned] if team else scored)
            for name, best in step.best_by_topic.items():
                frontier.lanes[name].reset(best)
            if team:
                team.apply()
                self._maintenance.sources_may_have_more |= self._maintenance.has_sources and self.others_are_busy
                if team.news.claimed:  # their retries may be due
                    self._maintenance.retry_at = step.steady
            self.set_limits()

    def set_limits(self) -> None:
        self._dispatch.window = window = window_at(self.pages)
        if self.cluster and any(topic.strategy.links_overtake for topic in self._context.active):
            self.cluster.share_window(window)
        for topic in self._context.active:
            lane, definition = self._dispatch.frontier.lanes[topic.name], topic.definition
            lane.may_wait = topic.strategy.scores_are_proportional
            lane.max_pages_per_host = definition.max_pages_per_host or inf
            least = definition.min_link_score or (-inf if self._options.exhaustive else 0)
            lane.least = Priority(Tier.DUE) if self._dispatch.budget.only_revisits else Priority(Tier.LINK, least)
            if self._maintenance.awaits_examples:
                lane.least = Priority(Tier.EXAMPLE)
