"""When to look at a page again."""

from dataclasses import dataclass, field
from math import log, sqrt

from focused.records.entry import Entry, Kind, State
from focused.records.page import ChangeHistory

HOUR, DAY = 3600.0, 86400.0
_EARLY = 0.9  # so that a refresh which is run once an interval never just misses it
FIRST_INTERVAL = _EARLY * DAY
FEED_INTERVAL = HOUR
GONE_INTERVAL = _LONGEST = 30 * DAY
_SHORTEST = HOUR
_OFF_TOPIC = 8  # in a topic that is watched, so many times longer
_MEMORY = 0.95  # how much of the history each check leaves, since pages change their habits


def after_check(history: ChangeHistory, seconds: float, changed: bool) -> ChangeHistory:
    checks, changes, days = (_MEMORY * value for value in history)
    return ChangeHistory(checks + 1, changes + changed, days + max(seconds, 0) / DAY)


def interval(history: ChangeHistory, score: float) -> float:
    """Seconds to the next check. The square root of the rate buys a given freshness with the fewest requests."""
    if history.days < HOUR / DAY / 2:
        return FIRST_INTERVAL
    # A check sees at most one change, so count the checks that saw none (Cho and Garcia-Molina's estimator).
    unchanged = (history.checks - history.changes + 0.5) / (history.checks + 0.5)
    changes_a_day = max(-log(unchanged) * history.checks / history.days, 0.5 / (history.days + 1))
    slack = 1.12 - 0.25 * score
    return min(max(FIRST_INTERVAL * slack / sqrt(changes_a_day), _SHORTEST), _LONGEST)


@dataclass(slots=True)
class Schedule:
    """Spends revisits where new relevant pages appear."""

    longest: float | None = None  # the shortest `revisit` of the topics
    watched: set[int] = field(default_factory=set)  # the seeds, the pinned pages and the productive lists

    @property
    def is_set(self) -> bool:
        return self.longest is not None

    @property
    def interval(self) -> float:
        return _EARLY * (self.longest or DAY)

    def due(self, entry: Entry, usual: float, now: float, is_wanted: bool) -> float:
        is_watched = entry.key in self.watched or entry.depth == 0 or entry.kind == Kind.FEED
        if is_watched and (self.is_set or entry.state == State.DONE):
            return min(usual, now + self.interval)
        return usual if is_wanted else now + min(_OFF_TOPIC * (usual - now), _LONGEST)
