"""When a crawl is over, and why."""

from math import inf

from focused.frontier.dispatch import Dispatch
from focused.frontier.outages import Outages
from focused.frontier.tally import Tally
from focused.records.reason import Reason
from focused.records.reasons import ALL_REVISITED, HOSTS_DOWN, NO_LINK_LEFT, ONLY_RETRIES


def stop_reason(
    dispatch: Dispatch, outages: Outages, tally: Tally, retry_at: float, more_may_come: bool
) -> Reason | None:
    """None while it goes on. More may come from other workers, or from a source of requests."""
    now, budget = dispatch.clock(), dispatch.budget
    if dispatch.frontier.out:
        return None
    if reason := budget.spent_because(now):
        return reason
    if budget.options.watch or more_may_come or dispatch.has_work() or retry_at <= max(tally.stay_until, now):
        return None
    with dispatch.lock:
        if outages.awaited(now):
            return None
        outage = outages.given_up()
        if host := next(dispatch.hosts_with_links(), outage and outage.origin):
            return HOSTS_DOWN(host)
    if retry_at < inf:
        return ONLY_RETRIES
    return ALL_REVISITED if budget.options.refresh else NO_LINK_LEFT
