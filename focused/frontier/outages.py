"""Origins that keep failing: whose fault it is, when to try again, and how long a crawl stays for them.

One failing URL says little. So when nothing else answers, a robots.txt is asked for as a probe: the origin's own, to
tell a broken page from a server that is down, and another origin's, to tell that from a network that is down.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

from focused.frontier.hosts import HOST_PATIENCE, Hosts, back_off
from focused.records import reasons
from focused.records.entry import Entry, Kind
from focused.records.outcome import Outcome, Result
from focused.records.reason import Reason
from focused.records.reasons import status_of
from focused.records.urls import fingerprint, host_of, origin_of
from focused.store import Database

_NO_SERVER = (reasons.CONNECTION_REFUSED, reasons.UNKNOWN_HOST, reasons.NO_PROXY)
_NO_ANSWER = (*_NO_SERVER, reasons.CONNECTION_FAILED, reasons.TIMED_OUT, reasons.TLS_FAILED)
_SHORT_PATIENCE = 45.0  # for what may well be a typing mistake, a dead link or one broken page
_SPARED_FOR = 11 * 60.0  # as long as the tries of one URL would take
LONGEST_INVITATION = 600.0  # a crawl does not stay for a longer Retry-After
_PROBE_TIME = 60.0
_URLS_THAT_CONVINCE = 3


def is_hosts_failure(reason: Reason | None) -> bool:
    if reason and reason.code == reasons.ROBOTS_HELD_BACK.code:
        reason = reason.cause
    return reason in _NO_ANSWER or status_of(reason) in (408, 429, *range(500, 600))


@dataclass(slots=True, eq=False)
class Outage:
    """An origin's failures since its last answer."""

    origin: str
    since: float
    is_known: bool  # it has answered before, in this run or another
    reason: Reason = reasons.NOT_KNOWN
    failures: int = 0
    keys: set[int] = field(default_factory=set)  # the entries that wait for it
    first_tries: int = 0  # URLs that failed for `reason`, and never had before
    is_unreachable: bool = False
    has_seed: bool = False
    is_stale: bool | None = None  # an earlier run waited for it in vain; the first entry that it holds tells
    next_try: float = -inf
    last_due: float = -inf
    is_probed: bool = False
    owed_until: float = -inf  # the crawl stays this long in any case, for a probe or for one more try

    @property
    def is_confirmed(self) -> bool:
        """Whether the fault is the server's or the network's, and no page's."""
        return self.is_unreachable or self.first_tries >= _URLS_THAT_CONVINCE


@dataclass(slots=True)
class Findings:
    """What a step must do about some outcomes."""

    outcomes: list[Outcome] = field(default_factory=list)  # without the probes
    probes: list[Entry] = field(default_factory=list)
    due: dict[int, float] = field(default_factory=dict)  # key: its next try, where an outage decides that
    confirmed: set[int] = field(default_factory=set)  # keys whose failure is known to be an outage
    spared: set[int] = field(default_factory=set)  # keys whose failure must not bring them to their last try
    recovered: list[int] = field(default_factory=list)  # keys to try again at once


class Outages:
    """Two threads use it. Hold the dispatch's lock."""

    def __init__(self, hosts: Hosts, patience: float) -> None:
        self._hosts, self._patience = hosts, patience
        self._open: dict[str, Outage] = {}
        self._witnesses: list[str] = []  # the two origins that answered last
        self._answered_at = self._witness_failed_at = -inf
        self._has_reached_a_page = False
        self._probing: dict[int, Outage] = {}  # a probe's key: the outage that it was sent for

    def observe(
        self, db: Database, outcomes: Sequence[Outcome], now: float, may_probe: Callable[[str], bool]
    ) -> Findings:
        found = Findings()
        for outcome in outcomes:
            entry, reason = outcome.entry, outcome.reason or reasons.NOT_KNOWN
            origin = (entry.request or "") if entry.kind == Kind.ROBOTS else origin_of(entry.url)
            outage = self._open.get(origin)
            if entry.kind == Kind.ROBOTS and entry.attempts:
                self._hear_probe(outcome, origin, now, found)
                continue
            found.outcomes.append(outcome)
            if outage:
                outage.keys.discard(entry.key)
            if outcome.result is not Result.RETRY or outcome.download or not is_hosts_failure(reason):
                if _is_answer(outcome):
                    self._hear_answer(origin, now, found)
                    self._has_reached_a_page |= entry.kind != Kind.ROBOTS
                continue
            if outage is None:
                outage = self._open[origin] = Outage(origin, now, db.hosts.robots(origin) is not None)
            if reason.code != reasons.ROBOTS_HELD_BACK.code:
                self._hear_failure(outage, outcome, now, found)
                self._probe(outage, now, found, may_probe)
            if entry.kind != Kind.ROBOTS:
                self._hold(outage, entry, now, found)
        return found

    def awaited(self, now: float) -> tuple[Outage, float] | None:
        """The outage for which a crawl with nothing else to do would stay longest, and until when."""
        ends = [(outage, self._stay_until(outage)) for outage in self._open.values() if outage.keys]
        return max((pair for pair in ends if pair[1] > now), key=lambda pair: pair[1], default=None)

    def given_up(self) -> Outage | None:
        """One that left links behind, to name when the crawl ends."""
        return next((outage for outage in self._open.values() if outage.keys and outage.is_confirmed), None)

    def _hear_answer(self, origin: str, now: float, found: Findings) -> None:
        ended = self._open.pop(origin, None)
        if ended and ended.is_confirmed:
            found.recovered += ended.keys
            if self._is_silent(ended):  # the network is back, and the others have not had their chance
                for outage in self._open.values():
                    outage.owed_until = outage.last_due + 1
        self._note_witness(origin, now)

    def _note_witness(self, origin: str, now: float) -> None:
        self._answered_at = now
        self._witnesses = [origin, *(each for each in self._witnesses if each != origin)][:2]

    def _hear_failure(self, outage: Outage, outcome: Outcome, now: float, found: Findings) -> None:
        entry, reason = outcome.entry, outcome.reason or reasons.NOT_KNOWN
        is_first_try = not (entry.attempts or entry.is_guess)
        outage.first_tries = is_first_try + (outage.first_tries if reason == outage.reason else 0)
        outage.is_unreachable |= entry.kind == Kind.ROBOTS or reason in _NO_SERVER
        wait = back_off(outage.failures, now - outage.since)
        outage.reason, outage.failures = reason, outage.failures + 1
        outage.next_try = max(now + wait, outcome.retry_at or 0)
        if outage not in self._probing.values():
            outage.owed_until = -inf
        if entry.kind == Kind.ROBOTS:  # it rests by itself: a dead subdomain must not rest its site
            found.due[entry.key] = outage.last_due = outage.next_try
        elif outage.is_confirmed:
            # Behind the other URLs that failed, so that a few broken pages cannot hide a server that works.
            turn = now + wait * (len(outage.keys) + 1) + 0.5
            found.due[entry.key] = outage.last_due = outcome.retry_at or min(turn, now + 3600)
            if outage.is_unreachable:
                self._hosts.note_outage(entry.host, outage.since, outage.failures, now + wait)
        if outage.next_try - now > LONGEST_INVITATION:
            outage.next_try = inf

    def _hold(self, outage: Outage, entry: Entry, now: float, found: Findings) -> None:
        if outage.is_stale is None:
            outage.is_stale = entry.attempts > 1
        outage.keys.add(entry.key)
        outage.has_seed |= entry.depth == 0 and entry.kind in (Kind.PAGE, Kind.EXAMPLE)
        if outage.is_confirmed:
            found.confirmed.add(entry.key)
        is_young = outage.is_confirmed and not outage.is_stale and now - outage.since < _SPARED_FOR
        if is_young or self._stay_until(outage) > now:
            found.spared.add(entry.key)

    def _probe(self, outage: Outage, now: float, found: Findings, may_probe: Callable[[str], bool]) -> None:
        if outage.failures < 2 or outage.next_try - now > _PROBE_TIME or outage in self._probing.values():
            return
        if not outage.is_unreachable:
            origin = None if outage.is_probed else outage.origin
            outage.is_probed = True
        elif self._answered_at <= outage.since and self._witness_failed_at < self._answered_at:
            origin = next((each for each in self._witnesses if each not in self._open), None)
        else:
            origin = None
        if origin and may_probe(host_of(origin)):
            url = f"{origin}/robots.txt"
            probe = Entry(fingerprint(url, "probe"), url, host_of(url), Kind.ROBOTS, request=origin, attempts=1)
            if probe.key not in self._probing:
                found.probes.append(probe)
                self._probing[probe.key], outage.owed_until = outage, now + _PROBE_TIME

    def _hear_probe(self, outcome: Outcome, origin: str, now: float, found: Findings) -> None:
        if (outage := self._probing.pop(outcome.entry.key, None)) is None:
            return
        outage.owed_until = -inf
        has_failed = outcome.result is Result.RETRY and is_hosts_failure(outcome.reason)
        if origin == outage.origin:
            outage.is_unreachable |= has_failed
            if has_failed:
                found.recovered += outage.keys  # they were put off as broken pages are
        elif has_failed:
            self._witness_failed_at = now
        else:
            self._note_witness(origin, now)

    def _is_silent(self, outage: Outage) -> bool:
        """Whether the crawl was going well, and nothing at all has answered since this began."""
        has_gone_quiet = outage.is_known or self._witness_failed_at >= self._answered_at
        return self._has_reached_a_page and self._answered_at <= outage.since and has_gone_quiet

    def _stay_until(self, outage: Outage) -> float:
        end = outage.since + min(self._patience_with(outage), self._patience)
        return max(end if outage.next_try < end else -inf, outage.owed_until if self._patience else -inf)

    def _patience_with(self, outage: Outage) -> float:
        is_busy = status_of(outage.reason) in (429, 502, 503, 504)
        if not outage.is_confirmed:
            is_worth_it = outage.has_seed or (is_busy and outage.first_tries)
            return _SHORT_PATIENCE if is_worth_it and outage.failures < 4 else 0
        if outage.is_unreachable and self._is_silent(outage):
            return inf
        if outage.is_known:
            return HOST_PATIENCE
        if outage.has_seed:  # a mistyped one neither times out nor is busy, as a rule, and comes alone
            is_all_down = self._answered_at == -inf and len(self._open) > 1
            return HOST_PATIENCE if is_busy or is_all_down or outage.reason == reasons.TIMED_OUT else _SHORT_PATIENCE
        return 0 if outage.is_stale else _SHORT_PATIENCE


def _is_answer(outcome: Outcome) -> bool:
    if outcome.result is Result.NOT_MODIFIED:
        return outcome.entry.kind != Kind.ROBOTS  # that one came from the store
    is_refusal = status_of(outcome.reason) > 0 and not is_hosts_failure(outcome.reason)
    return is_refusal or outcome.download is not None or outcome.result in (Result.FETCHED, Result.REDIRECTED)
