"""When each host may be asked again."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

_FAILURES_WHEN_DOWN = 5
HOST_PATIENCE = 180.0  # how long a crawl stays for a host that was up, while others are
_FIRST_BACK_OFF, _STEADY_BACK_OFF, _LONGEST_BACK_OFF = 1.0, 16.0, 600.0
# A host that takes longer than this to answer is straining, and gets as long again to rest.
_SLOW_ANSWER = 2.0
# A better link is worth waiting for only if its host will be ready this soon, or has been busy no longer.
_SOON = 3.0


def back_off(failures: int, seconds: float) -> float:
    """After earlier failures over this time. It doubles at first, then keeps to a quarter, so an end is soon seen."""
    return min(_FIRST_BACK_OFF * 2.0 ** min(failures, 20), max(_STEADY_BACK_OFF, seconds / 4), _LONGEST_BACK_OFF)


@dataclass(slots=True)
class Host:
    active: int = 0  # requests out now
    held: int = 0  # pages open in the browser, whose scripts have its turns
    started_at: float = -inf
    ended_at: float = -inf
    crawl_delay: float = 0.0
    backoff_until: float = -inf
    failures: int = 0  # in a row
    failing_since: float = inf
    pages: int = 0  # stored, or on their way


class Hosts:
    """A host's delay counts from the end of its last request, so a slow answer never shortens its rest."""

    def __init__(self, delay: float, concurrency: int, patience: float = inf) -> None:
        self.patience = patience
        self.delay = delay
        self.concurrency = concurrency
        self.answered_at = -inf  # any host
        self._hosts: dict[str, Host] = {}

    def __getitem__(self, name: str) -> Host:
        return self._hosts.get(name) or self._hosts.setdefault(name, Host())

    def ready_at(self, name: str, is_holder: bool = False) -> float:
        """Infinite while the host has all the requests that it may have, or is held by another."""
        host = self._hosts.get(name)
        if host is None:
            return -inf
        if host.active + (0 if is_holder else host.held) >= (1 if host.crawl_delay else self.concurrency):
            return inf
        last = max(host.started_at, host.ended_at) if host.active else host.ended_at
        return max(last + max(self.delay, host.crawl_delay), host.backoff_until)

    def is_ready_soon(self, name: str, now: float) -> bool:
        ready_at = self.ready_at(name)
        if ready_at == inf:
            return now - self[name].started_at < _SOON
        return ready_at <= now or (ready_at - now < _SOON and not self[name].failures)

    def start(self, name: str, now: float) -> None:
        self[name].active += 1
        self[name].started_at = now

    def end(self, name: str, now: float, contacted: bool) -> None:
        self[name].active -= 1
        if contacted:
            self[name].ended_at = now

    def note_answer(self, name: str, now: float) -> None:
        host, self.answered_at = self[name], now
        host.failures = 0
        if now - host.started_at > _SLOW_ANSWER:
            host.backoff_until = max(host.backoff_until, now + min(now - host.started_at, _LONGEST_BACK_OFF))

    def note_failure(self, name: str, now: float, retry_after: float | None = None) -> None:
        """Rest as long as the host asks, or else longer than the last time."""
        host = self[name]
        host.failing_since = host.failing_since if host.failures else now
        rest = retry_after or back_off(host.failures, now - host.failing_since)
        host.backoff_until = max(host.backoff_until, now + rest)
        host.failures += 1

    def note_outage(self, name: str, since: float, failures: int, until: float) -> None:
        """For a server that answers, but with nothing except errors."""
        host = self[name]
        if not host.failures:
            host.failures, host.failing_since, host.backoff_until = failures, since, max(host.backoff_until, until)

    def is_down(self, name: str) -> bool:
        """It has failed for long. It is still tried, but a crawl does not stay for it."""
        host = self[name]
        is_all_silent = -inf < self.answered_at <= host.failing_since
        patience = self.patience if is_all_silent else min(self.patience, HOST_PATIENCE)
        return host.failures >= _FAILURES_WHEN_DOWN and host.backoff_until - host.failing_since > patience

    def long_backoffs(self, names: Iterable[str], now: float) -> dict[str, float]:
        """The seconds that are left of the rests that a restart must not cut short."""
        return {name: left for name in names if (left := self[name].backoff_until - now) > _SLOW_ANSWER}
