"""A store's state in a few numbers."""

import json
from dataclasses import dataclass

from focused.records.entry import EMPTY_SHELL, State
from focused.records.remedies import remedy
from focused.store.database import Database
from focused.store.refusals import RefusalQueries


@dataclass(frozen=True, slots=True)
class Status:
    topics: list[str]
    fetched: int
    relevant: int
    copies: int
    gone: int
    media: int  # files
    shells: int  # pages whose scripts would have filled them
    queued: int
    failed: int
    skipped: dict[str, int]  # requests, by reason
    failures: dict[str, int]
    links_not_queued: dict[str, int]
    awaiting_login: dict[str, int]  # pages, by host
    stopped_because: str | None  # None while a crawl runs, and after one was killed

    def advice(self) -> list[str]:
        """What only the user can put right."""
        lines = [
            f"The login for {host} has expired or failed. Pages that wait for it: {count:,}."
            for host, count in self.awaiting_login.items()
        ]
        if self.shells:
            lines.append(f"Pages that stay empty unless their scripts are run, with --render: {self.shells:,}.")
        for reason, count in self.failures.items():
            if advice := remedy(reason):
                lines.append(f"{count:,} failed: {reason}. {advice}")
        return lines


def read_status(db: Database, topic: str | None = None) -> Status:
    topics, states, run = db.topics.names(topic), db.queue.count_by_state(), db.runs.latest()
    queued = states[State.QUEUED] if topic is None else db.evidence.count_waiting(topic)
    copies, gone = db.pages.count_copies_and_gone()
    has_logins = any(json.loads(row.definition).get("logins") for row in db.topics.all())
    return Status(
        topics=topics,
        fetched=db.pages.count(),
        relevant=db.verdicts.count_relevant(topics),
        copies=copies,
        gone=gone,
        media=db.media.count(),
        shells=db.queue.count_by_reason(State.DONE).get(EMPTY_SHELL, 0),
        queued=queued + states[State.DEFERRED],
        failed=states[State.FAILED],
        skipped=db.queue.count_by_reason(State.SKIPPED),
        failures=db.queue.count_by_reason(State.FAILED),
        links_not_queued=db.queue.passed_links(),
        awaiting_login=RefusalQueries(db.connection).awaiting_login() if has_logins else {},
        stopped_because=run.stopped_because if run else None,
    )
