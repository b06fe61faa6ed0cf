"""What this process has seen happen, for progress and for saying why nothing did."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import inf

from focused.frontier.outages import LONGEST_INVITATION
from focused.records.entry import Kind
from focused.records.outcome import Change, Outcome, Result

# A crawl with nothing else to do stays for a retry that is due this soon.
RETRY_PATIENCE = 10.0


class Tally:
    def __init__(self) -> None:
        self.results: Counter[Result] = Counter()
        self.changes: Counter[Change | None] = Counter()
        self.first_failure: Outcome | None = None
        self.stay_until = -inf  # for the retries that are due by then

    def count(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.results:  # a search is no page
                if self.first_failure and self.first_failure.entry.key == outcome.entry.key:
                    self.first_failure = None
            elif outcome.entry.kind != Kind.ROBOTS:
                self.results[outcome.result] += 1
                self.changes[outcome.change] += 1
                if outcome.reason and not self.first_failure:
                    self.first_failure = outcome

    def note_retries(self, outcomes: Iterable[Outcome], due: Mapping[int, float], now: float) -> None:
        """`due` lacks those that an outage decides on."""
        for outcome in outcomes:
            is_invited = outcome.retry_at and outcome.is_invited
            at = outcome.retry_at if is_invited else due.get(outcome.entry.key)
            if at and at - now < (LONGEST_INVITATION if is_invited else RETRY_PATIENCE):
                self.stay_until = max(self.stay_until, at)
