"""The one log of what happened to pages. An event's `sequence` is the cursor from which to go on, either way."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from focused.store import Database, Store
from focused.store.changes import PageChange

_BATCH = 250


@dataclass(frozen=True, slots=True)
class Event:
    sequence: int
    id: str  # the page's
    url: str
    title: str
    change: str  # new, changed or gone
    at: datetime

    def row(self) -> dict[str, Any]:
        """As `focused changes --json` has it."""
        at = self.at.isoformat()
        return {"sequence": self.sequence, "at": at, "change": self.change, "url": self.url, "title": self.title}


def page_id(key: int) -> str:
    """As text, since JavaScript's numbers cannot hold 64 bits."""
    return key.to_bytes(8, "big", signed=True).hex()


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def read_events(
    store: Store,
    after: int = 0,
    before: int | None = None,
    *,
    newest_first: bool = False,
    change: str | None = None,
    since: float = 0,
    topic: str | None = None,
    relevant_only: bool = False,
) -> Iterator[Event]:
    """No transaction stays open while the caller works. Pages that ask not to be indexed have no events."""
    while True:
        with store.read() as db:
            topics = db.topics.names(topic)
            batch = db.changes.log(after, before, limit=_BATCH, newest_first=newest_first, change=change, since=since)
            keys = {each.key for each in batch}
            if relevant_only:
                keys = {
                    key for name in topics for key, verdict in db.verdicts.get(name, keys).items() if verdict.relevant
                }
        if not batch:
            return
        yield from (_event(each) for each in batch if each.key in keys)
        after, before = (after, batch[-1].sequence) if newest_first else (batch[-1].sequence, before)


def page_history(db: Database, key: int) -> list[Event]:
    """Newest first."""
    return [_event(each) for each in db.changes.log(key=key, newest_first=True)]


def _event(row: PageChange) -> Event:
    return Event(row.sequence, page_id(row.key), row.url, row.title, row.change, moment(row.at))
