"""Telling each reader what it has not had yet. A cursor moves only after its message is out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from heapq import merge
from itertools import groupby
from pathlib import Path

from focused.crawling.setup.definitions import stored_topics
from focused.export.files import replacing
from focused.export.formats import WRITERS, by_ending, write_rows
from focused.export.rows import is_private
from focused.records.event import EVENT_FIELDS, Event
from focused.search.one_page import answers
from focused.service.events import Wanted, read_events
from focused.service.reports import AlertCheck, reports
from focused.store import Database, Store
from focused.topics.topic import Topic
from focused.watch.digest import Note, digests
from focused.watch.feeds import atom, report
from focused.watch.receivers import CURSORS, Receiver


class Teller:
    def __init__(self, store: Store, receivers: Sequence[Receiver]) -> None:
        """A receiver that is new starts where the others are, so a corrected URL gets what the wrong one missed."""
        self._store = store
        self._cursors = {receiver: receiver.cursor(store.id) for receiver in receivers}
        with store.write(durable=True) as db:
            start = db.watching.furthest_cursor(CURSORS)
            for name in self._cursors.values():
                if db.watching.cursor(name) is None:
                    db.watching.move_cursor(name, db.changes.last_sequence() if start is None else start)

    def tell(self) -> list[Receiver]:
        """Return those that could not be reached."""
        with self._store.turn(CURSORS) as is_ours:  # of several workers, one tells
            return [each for each, cursor in self._cursors.items() if is_ours and not self._tell(each, cursor)]

    def _tell(self, receiver: Receiver, cursor: str) -> bool:
        last = self._store.settled_sequence()
        with self._store.read() as db:
            after, topics = db.watching.cursor(cursor) or 0, stored_topics(db)
        by_topic = (self._notes(topic, after, last + 1) for topic in topics)
        merged = merge(*by_topic, key=lambda note: note.event.sequence)
        notes = (next(same) for _, same in groupby(merged, lambda note: note.event.sequence))
        for digest in digests(", ".join(topic.name for topic in topics), notes, receiver.size):
            if not receiver.send(digest):
                return False
            _move(self._store, cursor, after := digest.sequence)
        if last > after:
            _move(self._store, cursor, last)
        return True

    def _notes(self, topic: Topic, after: int, before: int) -> Iterator[Note]:
        own = {alert: check for alert in topic.alerts for each in reports() if (check := each.alert(topic, alert))}
        queries = [alert for alert in topic.alerts if alert not in own]
        streams = [self._news(topic, queries, after, before)] if queries or not own else []
        if own:
            streams.insert(0, self._remarked(list(own.values()), after, before))
        for note in merge(*streams, key=lambda note: note.event.sequence):
            with self._store.read() as db:
                is_public = db.private_sites.public([note.event.key])
            # No word of a members' page leaves the machine.
            yield note if is_public else Note(replace(note.event, title="a page for members", edits=[]))

    def _news(self, topic: Topic, queries: list[str], after: int, before: int) -> Iterator[Note]:
        for event in read_events(self._store, Wanted(topic.name, True, True), after, before):
            with self._store.read() as db:
                is_wanted = not queries or _is_about(db, event, queries)
            if is_wanted:
                yield Note(event)

    def _remarked(self, checks: list[AlertCheck], after: int, before: int) -> Iterator[Note]:
        for event in read_events(self._store, Wanted(), after, before):
            with self._store.read() as db:
                remarks = list(dict.fromkeys(line for check in checks for line in check(db, event)))
            if remarks:
                yield Note(event, remarks)


def _is_about(db: Database, event: Event, queries: list[str]) -> bool:
    """The page, or the words that it has lost."""
    text = db.pages.get_many([event.key])[event.key].page().text
    text = "\n".join([event.title, text, *(f"{edit.old}\n{edit.new}" for edit in event.edits)])
    return any(answers(query, event.url, text) for query in queries)


def _move(store: Store, cursor: str, sequence: int) -> None:
    with store.write(durable=True) as db:
        db.watching.move_cursor(cursor, sequence)


@contextmanager
def unseen_events(store: Store, wanted: Wanted) -> Iterator[Iterator[Event]]:
    """Those since the last call with these filters that came to its end."""
    cursor = f"unseen {wanted.relevant_only} {wanted.news_only} {wanted.topic or ''}"
    with store.read() as db:
        after = db.watching.cursor(cursor) or 0
    last = max(after, store.settled_sequence())
    yield read_events(store, wanted, after, last + 1)
    _move(store, cursor, last)


def write_events(path: Path, store: Store, topic: str | None, events: Iterator[Event]) -> int:
    ending = by_ending(path, {each: each for each in (*WRITERS, ".atom", ".md")})
    with store.read() as db:
        names, private = ", ".join(db.topics.names(topic)), is_private(db)
    if ending in WRITERS:
        return write_rows(path, map(Event.row, events), EVENT_FIELDS, private)
    found = list(events)
    with replacing(path, private, lambda: not found) as unfinished:
        unfinished.write_bytes(atom(names, store.id, found) if ending == ".atom" else report(names, found))
    return len(found)
