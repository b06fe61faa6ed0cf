"""A run's counts in the store. They are the only rows that every worker writes, so they come last in a step."""

from collections.abc import Sequence

from focused.crawling.step import Step
from focused.store import Database
from focused.store.runs import Run

# Counting the relevant pages reads them all. So in a large store it waits until that has grown by a share.
_SMALL_STORE, _GROWTH = 5000, 1.02


class RunCount:
    def __init__(self, db: Database, run: Run, topics: Sequence[str]) -> None:
        self._run, self._topics = run.id, topics
        self._relevant_before = db.verdicts.count_relevant(topics) - run.relevant
        self._counted_on, self._is_stale = 0, False
        self.totals = run.fetched, run.relevant

    def relevant(self, db: Database) -> int:
        return max(db.verdicts.count_relevant(self._topics) - self._relevant_before, 0)

    def add(self, step: Step) -> None:
        db, relevant = step.db, step.relevant
        self._is_stale |= step.has_judged_again
        if self._is_stale and (step.pages < _SMALL_STORE or step.pages >= _GROWTH * self._counted_on):
            relevant = self.relevant(db) - db.runs.get(self._run).relevant
            self._counted_on, self._is_stale = step.pages, False
        self.totals = db.runs.advance(self._run, step.fetched, relevant, step.now)
        db.queue.count_passed_links(step.passed_links)
        if step.owner and step.has_judged_again:
            db.templates.number_revisions()
