"""Shells that were stored without a browser are fetched again when there is one."""

from collections.abc import Sequence

from focused.crawling.hooks import CrawlHook, RunContext
from focused.crawling.step import Step
from focused.features.browser.fields import BrowserFields
from focused.features.browser.reasons import EMPTY_SHELL
from focused.records.entry import State
from focused.store import Database


class ShellRevisits(CrawlHook):
    def __init__(self, run: RunContext) -> None:
        self._run = run

    @classmethod
    def for_run(cls, db: Database, run: RunContext) -> Sequence[CrawlHook]:
        return [cls(run)] if any(BrowserFields.of(topic.definition).render for topic in run.active) else []

    def begin(self, step: Step, is_joining: bool) -> None:
        if not is_joining:
            shells = step.db.queue.with_reason(State.DONE, [EMPTY_SHELL])
            step.revisit(self._run.active[0], [each for each in shells if each.spider in (None, self._run.spider)])
