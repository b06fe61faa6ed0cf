"""The work between fetches: starting, examples, retries, revisits and the sources of requests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from focused.crawling.blocks import apply_blocks, review_scope
from focused.crawling.commit.delivery import deliver
from focused.crawling.hooks import CrawlHook, RequestSource
from focused.crawling.learning.review import collect_examples, review
from focused.crawling.steering import apply_commands, learn_labels
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.crawling.watched import watched_keys
from focused.frontier.outages import is_hosts_failure
from focused.frontier.revisits import Schedule
from focused.records.entry import Entry, Kind, State
from focused.records.outcome import Outcome
from focused.store.prunable import PrunableQueries
from focused.topics.options import Options

_BATCH = 5000
_WATCH_INTERVAL = 5.0


class Maintenance:
    def __init__(self, active: Sequence[TopicState], spider: str, hooks: Sequence[CrawlHook]) -> None:
        self.active = active
        self.spider = spider
        self.hooks = hooks
        self.sources_may_have_more = self.has_sources  # they have not had a turn since the last fetch
        self.awaits_examples = False
        self.retry_at = inf
        self.revisit_at = inf
        self.schedule = Schedule(min(filter(None, (topic.definition.revisit for topic in active)), default=None))
        self._watched_until = -inf
        self._revisions: list[int] = []  # of the classifiers, when pruned pages were last looked for
        self._refetched: set[int] = set()

    @property
    def has_sources(self) -> bool:
        return any(isinstance(hook, RequestSource) for hook in self.hooks)

    @property
    def finds_unlinked_pages(self) -> bool:
        return any(isinstance(hook, RequestSource) and hook.finds_pages for hook in self.hooks)

    def begin(self, step: Step, options: Options, is_joining: bool) -> None:
        refresh = options.refresh
        reviewed = {row.name: row.reviewed for row in step.db.topics.all()}
        for hook in self.hooks if not is_joining else ():
            hook.prepare(step)
        for topic in step.topics:
            apply_blocks(step.db, topic)
            if topic in self.active and not (refresh or is_joining):
                unread = [each.source for each in step.db.topics.examples(topic.name) if each.text is None]
                step.start_from(topic, [Entry.of(url) for url in topic.definition.seeds])
                step.start_from(topic, [Entry.of(url, kind=Kind.EXAMPLE) for url in unread])
            step.start_from(topic, [Entry.of(url) for url in topic.definition.pinned if topic in self.active])
            self.awaits_examples |= collect_examples(step, topic) and topic in self.active and not refresh
            if topic.digest(step.db) == reviewed[topic.name]:
                topic.restore(step.db)
            else:
                review_scope(step, topic, with_listings=topic in self.active)
            step.rescored.add(topic.name)
        deliver(step, step.db.inbox.take_requests())  # what a crawl that was killed has left
        apply_commands(step)
        # The trouble may be over. A rest that a host asked for still holds.
        for waiting in self._batches(step, State.DEFERRED, None) if not is_joining else ():
            replace(step, offers=[]).requeue([entry for entry in waiting if is_hosts_failure(entry.reason)])
        self.release_what_is_due(step, is_watching=False)
        if step.is_refresh:
            self.queue_revisits(step, options.watch, everything=refresh == "all" and not is_joining)
        self.fetch_pruned_bodies(step)
        for failed in self._batches(step, State.FAILED, None) if options.retry_failed else ():
            again = [entry for entry in failed if not entry.policy.is_managed]
            replace(step, offers=[]).requeue([replace(entry, attempts=0, redirects=0, reason=None) for entry in again])
        for hook in self.hooks:
            hook.begin(step, is_joining)

    def tell_hooks(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        for hook in self.hooks:
            hook.hear(step, outcomes)
        self.sources_may_have_more = self.has_sources

    def turn_to_sources(self, step: Step) -> None:
        for hook in self.hooks:
            if isinstance(hook, RequestSource):
                hook.when_idle(step)
        # The frontier learns of new requests only after the commit, and the crawl must not end in between.
        self.sources_may_have_more = any(scored for _, scored in step.offers)

    def release_what_is_due(self, step: Step, is_watching: bool) -> None:
        if is_watching and step.steady >= self.revisit_at:
            self.queue_revisits(step, is_watching)
        if due := step.db.queue.in_state(State.DEFERRED, self.spider, step.steady, None, _BATCH, step.worker):
            step.requeue(due)
        self.retry_at = step.db.queue.next_due(State.DEFERRED, self.spider, step.worker) or inf

    def take_examples(self, step: Step) -> None:
        """When the last example is in, the topic is whole: what was judged without it is judged again."""
        self.awaits_examples = any([collect_examples(step, topic) for topic in self.active])  # noqa: C419
        if not self.awaits_examples:
            reviewed = {row.name: row.reviewed for row in step.db.topics.all()}
            for topic in self.active:
                if topic.digest(step.db) != reviewed[topic.name]:
                    review(step, topic)
                elif any(example.is_label for example in step.db.topics.examples(topic.name)):
                    learn_labels(step, topic)

    def fetch_pruned_bodies(self, step: Step) -> None:
        """New verdicts may want a page whose body was dropped. Its validators would get only a 304."""
        revisions = [topic.judge.revision for topic in step.topics]
        if revisions == self._revisions or any(topic.is_renewing for topic in step.topics):
            return
        self._revisions = revisions
        entries = step.db.queue.entries(step.db.of(PrunableQueries).pruned_but_relevant() - self._refetched).values()
        if wanted := [entry for entry in entries if entry.spider in (None, self.spider) and step.owns(entry.host)]:
            self._refetched.update(entry.key for entry in wanted)
            step.revisit(self.active[0], [replace(entry, etag=None, last_modified=None) for entry in wanted])

    def queue_revisits(self, step: Step, is_watching: bool, everything: bool = False) -> None:
        if step.steady >= self._watched_until:
            self.schedule.watched = watched_keys(step.db, [topic.definition for topic in self.active])
            self._watched_until = step.steady + self.schedule.interval / 2
            step.db.watching.make_due_within(
                self.schedule.watched, self.schedule.interval, step.now, self.schedule.is_set, step.worker
            )
        # Pages that are gone have left the state DONE, and are the only others with a due time.
        states, due_by = (State.DONE, State.FAILED, State.SKIPPED, State.REDIRECTED), inf if everything else step.now
        for done in (batch for state in states for batch in self._batches(step, state, due_by)):
            step.revisit(self.active[0], done)
        self.revisit_at = step.steady + min(_WATCH_INTERVAL, self.schedule.interval / 20) if is_watching else inf

    def _batches(self, step: Step, state: State, due_by: float | None) -> Iterator[list[Entry]]:
        after = None
        while batch := step.db.queue.in_state(state, self.spider, due_by, after, _BATCH, step.worker):
            yield batch
            after = batch[-1].key
