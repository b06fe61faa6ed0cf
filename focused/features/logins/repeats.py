"""A spider's credentials are not stored. A request that has lost them gets them from its page's callback again."""

import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from focused.crawling.hooks import CrawlHook
from focused.crawling.step import Step
from focused.records.credentials import SECRETS
from focused.records.entry import Entry, State
from focused.records.outcome import Outcome, Result
from focused.records.reasons import NO_CREDENTIALS

logger = logging.getLogger("focused.logins")


class Repeats(CrawlHook):
    def __init__(self) -> None:
        self._waiting: defaultdict[int, list[int]] = defaultdict(list)  # by the key of the page that made them
        self._repeated: set[int] = set()  # pages
        self._retried: set[int] = set()  # their requests, each once
        self._has_warned = False

    def begin(self, step: Step, is_joining: bool) -> None:
        if not is_joining:
            _requeue(step, step.db.queue.with_reason(State.FAILED, [NO_CREDENTIALS]))

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        for entry in (outcome.entry for outcome in outcomes if outcome.reason == NO_CREDENTIALS):
            parent = None if entry.parent is None else step.db.queue.entry(entry.parent)
            if parent is None or entry.key in self._retried or not _may_repeat(parent):
                self._warn(entry)
                continue
            self._retried.add(entry.key)
            if parent.key in self._repeated:  # it set out before its page's callback had run
                _requeue(step, [entry])
                continue
            if parent.key not in self._waiting and not parent.is_waiting:
                _requeue(step, [parent])
            self._waiting[parent.key].append(entry.key)
        for outcome in outcomes:
            is_settled = outcome.result is not Result.RETRY and outcome.reason != NO_CREDENTIALS
            if is_settled and outcome.entry.key in self._waiting:
                self._repeated.add(outcome.entry.key)
                _requeue(step, list(step.db.queue.entries(self._waiting.pop(outcome.entry.key)).values()))

    def _warn(self, entry: Entry) -> None:
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                f"{entry.url} is not fetched: its credentials are not stored, and the spider has not given them again. "
                "Give them with the spider's first requests, or in `logins`, and run it again."
            )


def _may_repeat(entry: Entry) -> bool:
    """Of the requests that are no GET, only a login."""
    fields = json.loads(entry.request or "{}")
    return "method" not in fields or "body" in fields.get(SECRETS, {}).get("groups", [])


def _requeue(step: Step, entries: list[Entry]) -> None:
    """Without validators, since a 304 reaches no callback."""
    step.requeue([replace(entry, reason=None, due_at=None, etag=None, last_modified=None) for entry in entries])
