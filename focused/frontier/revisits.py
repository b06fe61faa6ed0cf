"""When to look at a page again."""

from math import log, sqrt

from focused.records.page import ChangeHistory

HOUR, DAY = 3600.0, 86400.0
# Under a day, so that a refresh run once a day never just misses it.
FIRST_INTERVAL = 0.9 * DAY
FEED_INTERVAL = HOUR
GONE_INTERVAL = _LONGEST = 30 * DAY
_SHORTEST = HOUR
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
