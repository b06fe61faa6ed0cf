"""A store's state in a few numbers."""

from dataclasses import asdict, dataclass
from typing import Any

from focused.records.entry import State
from focused.records.reason import Message, Reason
from focused.service.reports import reports
from focused.store.database import Database


@dataclass(frozen=True, slots=True)
class Status:
    topics: list[str]
    fetched: int
    relevant: int
    remaining: int | None  # an estimate of the relevant pages that are not found yet
    copies: int
    gone: int
    queued: int
    failed: int
    skipped: dict[str, int]  # requests, by reason
    failures: dict[str, int]
    links_not_queued: dict[str, int]
    stopped_because: str | None  # None while a crawl runs, and after one was killed
    of_features: dict[str, Any]
    remedies: list[str]

    def row(self) -> dict[str, Any]:
        values = asdict(self)
        del values["remedies"]
        values |= values.pop("of_features")
        return values

    def advice(self) -> list[str]:
        """What only the user can put right."""
        return [line for report in reports() for line in report.advice(self.of_features)] + self.remedies


def _in_words(counts: dict[Reason, int]) -> dict[str, int]:
    worded: dict[str, int] = {}
    for reason, count in counts.items():
        worded[reason.words()] = worded.get(reason.words(), 0) + count
    return worded


def _pages_left(db: Database, topic: str) -> int | None:
    """By the last estimate, less what was found since. None if the strategy cannot tell, or has met no such page."""
    if (state := db.topics.state(topic, "estimate")) is None or not (count := db.verdicts.count_relevant([topic])):
        return None
    found, left = state.arrays["pages"].tolist()
    since = max(count - found, 0)
    return int(max(left - since, left / 2) + 0.5)


def count_found(db: Database, topic: str | None) -> tuple[int, int]:
    """The pages, and the relevant ones."""
    return db.pages.count(), db.verdicts.count_relevant(db.topics.names(topic))


def read_status(db: Database, topic: str | None = None) -> Status:
    topics, states, run = db.topics.names(topic), db.queue.count_by_state(), db.runs.latest()
    queued = states[State.QUEUED] if topic is None else db.evidence.count_waiting(topic)
    copies, gone = db.pages.count_copies_and_gone()
    failures = db.queue.count_by_reason(State.FAILED)
    left = [_pages_left(db, name) for name in topics]
    return Status(
        topics=topics,
        fetched=db.pages.count(),
        relevant=db.verdicts.count_relevant(topics),
        remaining=None if None in left or not left else sum(filter(None, left)),
        copies=copies,
        gone=gone,
        queued=queued + states[State.DEFERRED],
        failed=states[State.FAILED],
        skipped=_in_words(db.queue.count_by_reason(State.SKIPPED)),
        failures=_in_words(failures),
        remedies=[
            Message("{} failed: {}. {}", format(n, ","), why.words(), how)
            for why, n in failures.items()
            if (how := why.cause.meaning.remedy)
        ],
        links_not_queued=_in_words(db.queue.passed_links()),
        stopped_because=run.stopped_because.words() if run and run.stopped_because else None,
        of_features={name: value for report in reports() for name, value in report.status(db).items()},
    )
