"""One transaction of a crawl, and the changes to the queue that it makes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from focused.crawl.topic_state import TopicState
from focused.frontier.addresses import name_of
from focused.frontier.outages import Findings
from focused.frontier.robots import Robots, Rules
from focused.frontier.traps import Traps
from focused.records.entry import EXAMPLE_SCORE, SEED_SCORE, Entry, Kind, State
from focused.records.evidence import EvidenceRow
from focused.store import Database


@dataclass(slots=True)
class Step:
    """The frontier hears of the changes only after the commit, so it never holds what the store lacks."""

    db: Database
    topics: Sequence[TopicState]
    now: float
    pages: int  # in the store
    robots: Robots = field(default_factory=Robots)
    traps: Traps = field(default_factory=lambda: Traps(0))
    is_refresh: bool = False
    skew: float = 0.0  # how far the system's clock was set back since the run began
    findings: Findings = field(default_factory=Findings)  # about outages
    totals: tuple[int, int] | None = None  # the run's pages and relevant pages, if the step added any
    has_new_revisits: bool = False
    seeded_names: list[str] = field(default_factory=list)
    offers: list[tuple[str, list[tuple[Entry, float]]]] = field(default_factory=list)
    rescored: set[str] = field(default_factory=set)  # topics whose lane must be read again
    rules: list[tuple[str, Rules]] = field(default_factory=list)
    errands: list[Entry] = field(default_factory=list)
    retries: dict[int, float] = field(default_factory=dict)  # key: when the retry that this step set is due

    @property
    def steady(self) -> float:
        """The time by the clock that waits go by. `now` is the calendar's, for the dates that are stored."""
        return self.now + self.skew

    def save_evidence(self, topic: str, rows: Sequence[EvidenceRow], entries: Sequence[Entry]) -> None:
        self.db.evidence.save(topic, rows)
        self.offers.append(
            (topic, [(entry, row.score) for entry, row in zip(entries, rows, strict=True) if row.waiting])
        )

    def pin(self, topic: TopicState, entries: Sequence[Entry], score: float) -> None:
        """Give queued entries a score that no strategy changes."""
        known = self.db.evidence.rows(topic.name, [entry.key for entry in entries])
        rows = []
        for entry in entries:
            old = known.get(entry.key)
            bonus = max(score, old.bonus) if old and old.waiting else score
            rows.append(EvidenceRow(entry.key, entry.host, bonus, bonus, True, old.data if old else b""))
        self.save_evidence(topic.name, rows, entries)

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
        self.db.queue.save(queued)
        self.pin(topic, [entry for entry in queued if entry.kind == Kind.EXAMPLE], EXAMPLE_SCORE)
        self.pin(topic, [entry for entry in queued if entry.kind != Kind.EXAMPLE], SEED_SCORE)

    def requeue(self, entries: Sequence[Entry]) -> None:
        """Put entries back into the queue of every topic that wanted them, with the scores that they had."""
        by_key = {entry.key: replace(entry, state=State.QUEUED) for entry in entries}
        self.db.queue.save(by_key.values())
        self.db.evidence.set_waiting(by_key, True)
        for topic in self.topics:
            rows = self.db.evidence.rows(topic.name, by_key)
            self.offers.append((topic.name, [(by_key[key], row.score) for key, row in rows.items()]))
