"""When a crawl is over, and why."""

from math import inf

from focused.frontier.dispatch import Dispatch
from focused.frontier.outages import Outages
from focused.frontier.tally import Tally


def stop_reason(dispatch: Dispatch, outages: Outages, tally: Tally, retry_at: float, more_may_come: bool) -> str | None:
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
            return f"the links that are left are on hosts that are down or ask for a long wait, such as {host}"
    if retry_at < inf:
        return "only retries are left, and they are not due yet"
    return "every page that was due is revisited" if budget.options.refresh else "no link is left to follow"
