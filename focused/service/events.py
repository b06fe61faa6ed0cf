"""The one log of what happened to pages. An event's `sequence` is the cursor from which to go on, either way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

from focused.crawling.setup.definitions import stored_topics
from focused.crawling.watched import pinned_keys
from focused.pages.differences import Version, edits_between
from focused.pages.html.pagers import first_parts
from focused.records.event import Edit, Event
from focused.records.outcome import Change
from focused.store import Database, Store
from focused.store.changes import PageChange
from focused.store.watching import Difference

_BATCH = 250


@dataclass(frozen=True)
class Wanted:
    """Which events. Pages that ask not to be indexed have none."""

    topic: str | None = None
    relevant_only: bool = False  # to the topic now, or until this change; or pinned
    news_only: bool = False
    change: str | None = None
    since: float = 0


def page_id(key: int) -> str:
    """As text, since JavaScript's numbers cannot hold 64 bits."""
    return key.to_bytes(8, "big", signed=True).hex()


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def read_events(
    store: Store, wanted: Wanted = Wanted(), after: int = 0, before: int | None = None, newest_first: bool = False
) -> Iterator[Event]:
    """No transaction stays open while the caller works."""
    before = store.settled_sequence() + 1 if before is None else before
    while True:
        with store.read() as db:
            batch = db.changes.log(
                after, before, limit=_BATCH, newest_first=newest_first, change=wanted.change, since=wanted.since,
                news_only=wanted.news_only,
            )  # fmt: skip
            events = _events(db, batch, wanted)
        if not batch:
            return
        yield from events
        after, before = (after, batch[-1].sequence) if newest_first else (batch[-1].sequence, before)


def page_history(db: Database, key: int) -> list[Event]:
    """Newest first."""
    return _events(db, db.changes.log(key=key, newest_first=True), Wanted())


def _events(db: Database, rows: Sequence[PageChange], wanted: Wanted) -> list[Event]:
    names, keys = set(db.topics.names(wanted.topic)), {row.key for row in rows}
    differences = db.watching.differences(row.sequence for row in rows if row.change == Change.CHANGED)
    signs, restless, events = db.watching.signs(keys), cache(db.watching.restless), []
    if wanted.relevant_only:
        relevant = {key for name in names for key, each in db.verdicts.get(name, keys).items() if each.relevant}
        keys = relevant | pinned_keys(db, [topic for topic in stored_topics(db) if topic.name in names])
    for row in rows:
        edits, before, after = differences.get(row.sequence) or Difference([], [], [])
        # A later part of an article is stored as a copy of the first.
        is_copy = row.copy_of is not None and not (row.change == Change.CHANGED and first_parts(row.url))
        if wanted.relevant_only and (is_copy or (row.key not in keys and names.isdisjoint(before))):
            continue
        if row.change == Change.CHANGED and row.sequence not in differences:
            edits = _worked_out(db, row)
        has_left = not names.isdisjoint(before) and names.isdisjoint(after)
        shown = [edit for edit in edits if not (edit.shape and edit.shape in restless(row.host))]
        if shown or has_left or not edits:  # or they have turned out to change by themselves
            is_news = row.change != Change.NEW or bool(signs.get(row.key))
            about = row.sequence, page_id(row.key), row.url, row.title, row.change, moment(row.at)
            events.append(Event(*about, is_news, has_left, shown))
    return events


def _worked_out(db: Database, row: PageChange) -> list[Edit]:
    """Format 1 kept only the versions."""
    earlier = db.changes.log(before=row.sequence, key=row.key, limit=1, newest_first=True, with_minor=True)
    old, new = db.readings.version(earlier[0].sequence) if earlier else None, db.readings.version(row.sequence)
    versions = [Version(each.page, each.fetched_at) for each in (old, new) if each]
    return edits_between(versions[0], versions[1]) if len(versions) == 2 else []
