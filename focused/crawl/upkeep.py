"""The work between fetches: starting, examples, retries and revisits."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from focused.crawl.pursuit import Pursuit
from focused.crawl.review import collect_examples, review
from focused.crawl.steering import apply_blocks, apply_commands
from focused.crawl.step import Step
from focused.records.entry import REVISIT_SCORE, Entry, Kind, State

_BATCH = 5000


class Upkeep:
    def __init__(self, active: Sequence[Pursuit], spider: str) -> None:
        self.active = active
        self.spider = spider
        self.awaits_examples = False
        self.retry_at = inf

    def begin(self, step: Step, refresh: str | None) -> None:
        reviewed = {row.name: row.reviewed for row in step.db.topics.all()}
        for pursuit in step.pursuits:
            apply_blocks(step.db, pursuit)
            if pursuit in self.active and not refresh:
                unread = [each.source for each in step.db.topics.examples(pursuit.name) if each.text is None]
                step.start_from(pursuit, [Entry.of(url) for url in pursuit.topic.seeds])
                step.start_from(pursuit, [Entry.of(url, kind=Kind.EXAMPLE) for url in unread])
            self.awaits_examples |= collect_examples(step, pursuit) and pursuit in self.active and not refresh
            if pursuit.digest(step.db) == reviewed[pursuit.name]:
                pursuit.restore(step.db)
            else:
                review(step, pursuit)
            step.rescored.add(pursuit.name)
        apply_commands(step)
        self.release_retries(step)
        if refresh:
            self._queue_revisits(step)

    def release_retries(self, step: Step) -> None:
        step.requeue(step.db.queue.in_state(State.DEFERRED, self.spider, step.now, None, _BATCH))
        self.retry_at = step.db.queue.next_due(State.DEFERRED, self.spider) or inf

    def take_examples(self, step: Step) -> None:
        """When the last example is in, the topic is whole: what was judged without it is judged again."""
        self.awaits_examples = any([collect_examples(step, pursuit) for pursuit in self.active])  # noqa: C419
        if not self.awaits_examples:
            reviewed = {row.name: row.reviewed for row in step.db.topics.all()}
            for pursuit in self.active:
                if pursuit.digest(step.db) != reviewed[pursuit.name]:
                    review(step, pursuit)

    def _queue_revisits(self, step: Step) -> None:
        quiet, after = replace(step, offers=[]), None  # the lanes are read afterwards
        while done := step.db.queue.in_state(State.DONE, self.spider, None, after, _BATCH):
            entries = [replace(entry, kind=Kind.REVISIT, state=State.QUEUED, redirects=0) for entry in done]
            step.db.queue.save(entries)
            quiet.pin(self.active[0], entries, REVISIT_SCORE)
            quiet.offers.clear()
            after = done[-1].key
