"""When each host may be asked again."""

from dataclasses import dataclass
from math import inf

_FIRST_BACK_OFF = 1.0
_LONGEST_BACK_OFF = 600.0


@dataclass(slots=True)
class Host:
    active: int = 0  # requests out now
    started_at: float = -inf
    ended_at: float = -inf
    crawl_delay: float = 0.0
    rest_until: float = -inf
    troubles: int = 0  # in a row
    pages: int = 0  # stored, or on their way


class Hosts:
    """A host's delay counts from the end of its last request, so a slow answer never shortens its rest."""

    def __init__(self, delay: float, concurrency: int) -> None:
        self.delay = delay
        self.concurrency = concurrency
        self._hosts: dict[str, Host] = {}

    def __getitem__(self, name: str) -> Host:
        return self._hosts.get(name) or self._hosts.setdefault(name, Host())

    def ready_at(self, name: str) -> float:
        """Infinite while the host has all the requests that it may have."""
        host = self._hosts.get(name)
        if host is None:
            return -inf
        if host.active >= (1 if host.crawl_delay else self.concurrency):
            return inf
        last = max(host.started_at, host.ended_at) if host.active else host.ended_at
        return max(last + max(self.delay, host.crawl_delay), host.rest_until)

    def start(self, name: str, now: float) -> None:
        self[name].active += 1
        self[name].started_at = now

    def end(self, name: str, now: float, contacted: bool) -> None:
        self[name].active -= 1
        if contacted:
            self[name].ended_at = now

    def note_answer(self, name: str) -> None:
        self[name].troubles = 0

    def note_trouble(self, name: str, now: float, retry_after: float | None = None) -> None:
        """Rest as long as the host asks, or else twice as long as the last time."""
        host = self[name]
        back_off = min(_FIRST_BACK_OFF * 2 ** min(host.troubles, 20), _LONGEST_BACK_OFF)
        host.rest_until = max(host.rest_until, now + (back_off if retry_after is None else retry_after))
        host.troubles += 1
