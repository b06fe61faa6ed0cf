"""One transaction of a crawl, and the changes to the queue that it makes."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from focused.crawling.topic_state import TopicState
from focused.frontier.addresses import name_of
from focused.frontier.admission import LinkHook, admit
from focused.frontier.outages import Findings
from focused.frontier.revisits import Schedule
from focused.frontier.robots import Robots, Rules
from focused.frontier.traps import Traps
from focused.records.entry import LISTINGS, Entry, Kind, State
from focused.records.evidence import EvidenceRow
from focused.records.feature import Reach
from focused.records.priority import Priority, Tier
from focused.records.reason import Reason
from focused.records.terms import Terms
from focused.store import Database
from focused.store.inbox import Letter
from focused.store.templates import Site


class Owner(NamedTuple):
    """A worker that writes beside others."""

    id: int
    hosts: Container[str]
    has_company: bool


@dataclass(slots=True)
class Step:
    """The frontier hears of the changes only after the commit, so it never holds what the store lacks."""

    db: Database
    topics: Sequence[TopicState]
    now: float
    pages: int  # in the store
    hooks: Sequence[LinkHook] = ()
    robots: Robots = field(default_factory=Robots)
    traps: Traps = field(default_factory=lambda: Traps(0))
    is_refresh: bool = False
    skew: float = 0.0  # how far the system's clock was set back since the run began
    schedule: Schedule = field(default_factory=Schedule)
    findings: Findings = field(default_factory=Findings)  # about outages
    owner: Owner | None = None  # None: it writes alone, and so may write for any host
    letters: list[Letter] = field(default_factory=list)  # for hosts that it does not own
    fetched: int = 0  # these two are added to the run's
    relevant: int = 0
    passed_links: Counter[Reason] = field(default_factory=Counter)
    judged: set[int] = field(default_factory=set)  # keys
    has_new_revisits: bool = False
    has_judged_again: bool = False  # some earlier pages
    grown_sites: list[Site] = field(default_factory=list)  # their templates have more to learn from
    seeded_names: list[str] = field(default_factory=list)
    offers: list[tuple[str, list[tuple[Entry, Priority]]]] = field(default_factory=list)
    rescored: set[str] = field(default_factory=set)  # topics whose lane must be read again
    best_by_topic: dict[str, dict[str, Priority]] = field(default_factory=dict)  # those lanes, by host
    withdrawn_from: set[str] = field(default_factory=set)  # hosts, which may have no link left
    rules: list[tuple[str, Rules]] = field(default_factory=list)
    errands: list[Entry] = field(default_factory=list)
    retries: dict[int, float] = field(default_factory=dict)  # key: when the retry that this step set is due

    @property
    def steady(self) -> float:
        """The time by the clock that waits go by. `now` is the calendar's, for the dates that are stored."""
        return self.now + self.skew

    @property
    def worker(self) -> int | None:
        return self.owner.id if self.owner else None

    @property
    def has_company(self) -> bool:
        return self.owner is not None and self.owner.has_company

    def owns(self, host: str) -> bool:
        return self.owner is None or host in self.owner.hosts

    def offered_hosts(self) -> set[str]:
        return {entry.host for _, scored in self.offers for entry, _ in scored}

    def may_learn(self, topic: TopicState, waits: bool = False) -> bool:
        """One worker at a time saves what a topic has learned, and only on top of the latest classifier."""
        if not self.has_company:
            return True
        if not self.db.workers.take_turn(f"learning {topic.name}", waits):
            return False
        return waits or self.db.topics.revisions().get((topic.name, "classifier")) == topic.judge.revision

    def judge_again(self, topic: TopicState, terms: Mapping[int, Terms]) -> None:
        self.db.verdicts.save(topic.name, topic.judge.verdicts(terms))
        self.has_judged_again = True

    def save_evidence(
        self, topic: str, rows: Sequence[EvidenceRow], entries: Sequence[Entry], backlogged: Container[int] = ()
    ) -> None:
        """The entries are in the queue already, but for those that go into the backlog."""
        self.db.evidence.save(topic, [row for row in rows if row.key not in backlogged])
        self.db.backlog.add(topic, [each for each in zip(entries, rows, strict=True) if each[0].key in backlogged])
        self.offers.append(
            (topic, [(entry, row.priority) for entry, row in zip(entries, rows, strict=True) if row.waiting])
        )

    def set_waiting(self, keys: Collection[int], waiting: bool) -> None:
        self.db.evidence.set_waiting([topic.name for topic in self.topics], keys, waiting)

    def enqueue(
        self, topic: TopicState, entries: Iterable[Entry], tier: Tier, reach: Reach | None = None
    ) -> dict[int, Reason]:
        """Queue requests ahead of all links, even if they were fetched before. Return the refusals, by key."""
        admitted, refusals = [], {}
        for entry in entries:
            if reason := admit(topic.scope, entry.url, entry.depth, reach or entry.policy.reach):
                refusals[entry.key] = reason
            else:
                admitted.append(replace(entry, state=State.QUEUED))
        self.db.queue.save(admitted)
        known, rows = self.db.evidence.rows(topic.name, [entry.key for entry in admitted]), []
        for entry in admitted:
            old = known.get(entry.key)
            highest = int(max(tier, old.tier) if old and old.waiting else tier)
            rows.append(EvidenceRow(entry.key, entry.host, 0.0, 0.0, True, old.data if old else b"", highest))
        self.save_evidence(topic.name, rows, admitted)
        return refusals

    def revisit(self, topic: TopicState, done: Iterable[Entry]) -> None:
        """There may be very many, so the topic's lane is read again afterwards."""
        entries = [
            replace(entry, kind=entry.kind if entry.kind in LISTINGS else Kind.REVISIT, redirects=0, attempts=0)
            for entry in done
        ]
        replace(self, offers=[]).enqueue(topic, entries, Tier.DUE, Reach.GIVEN)
        self.rescored.add(topic.name)

    def withdraw(self, entries: Sequence[Entry], reason: Reason) -> None:
        """Take entries out of every topic's queue."""
        self.db.queue.save(replace(entry, state=State.SKIPPED, reason=reason, due_at=None) for entry in entries)
        self.set_waiting([entry.key for entry in entries], False)
        self.rescored.update(topic.name for topic in self.topics)
        self.withdrawn_from.update(entry.host for entry in entries)

    def start_from(self, topic: TopicState, starts: Iterable[Entry]) -> None:
        """Queue seeds and examples. Those that were fetched stay done; those that failed get a new chance."""
        wanted = {entry.key: entry for entry in starts}
        names = [name_of(entry.url) for entry in wanted.values()]
        self.db.hosts.add_seeded_names(names)
        self.seeded_names += names
        known, queued = self.db.queue.entries(wanted), []
        for key, entry in wanted.items():
            old = known.get(key)
            if old and old.state == State.REDIRECTED:
                old = self.db.queue.entry(self.db.queue.destination(key))
                entry = replace(old, kind=entry.kind) if old else entry
            if old is None:
                queued.append(entry)
            elif old.state != State.DONE and old.kind != Kind.REVISIT:
                own = entry if entry.request else old  # a spider's own request says more than a plain one
                kind = Kind.EXAMPLE if Kind.EXAMPLE in (old.kind, entry.kind) else old.kind
                queued.append(
                    replace(own, kind=kind, state=State.QUEUED, depth=0, attempts=0, reason=None, due_at=None)
                )
        self.enqueue(topic, [entry for entry in queued if entry.kind == Kind.EXAMPLE], Tier.EXAMPLE, Reach.GIVEN)
        self.enqueue(topic, [entry for entry in queued if entry.kind != Kind.EXAMPLE], Tier.SEED, Reach.GIVEN)

    def requeue(self, entries: Sequence[Entry]) -> None:
        """Put entries back into the queue of every topic that wanted them, with the scores that they had."""
        by_key = {entry.key: replace(entry, state=State.QUEUED) for entry in entries}
        self.db.queue.save(by_key.values())
        self.set_waiting(by_key, True)
        for topic in self.topics:
            rows = self.db.evidence.rows(topic.name, by_key)
            self.offers.append((topic.name, [(by_key[key], row.priority) for key, row in rows.items()]))
