"""Events as text for people."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from focused.language.alignment import Piece, in_brackets, shortened, word_diff
from focused.language.display import printable
from focused.records.event import Event
from focused.records.urls import host_of

LABELS = {"new": "New", "found": "Found", "changed": "Changed", "left": "Left the topic", "gone": "Gone"}
_CONTEXT, _LONGEST_CHANGE, _MOST_PIECES, _LONGEST_TITLE = 40, 200, 21, 150
_EDITS_TOLD = 5
_MANY_PAGES, _NOTES_COMPARED = 5, 1000
# Chat services read mentions and links in plain text too: @everyone, <!channel>, <at id=all>, [words](address).
_HARMLESS = str.maketrans("@<>", "＠＜＞")
_LINK = re.compile(r"\](?=[(:])")


class Note(NamedTuple):
    """An event, with what an alert has to say of it."""

    event: Event
    remarks: Sequence[str] = ()


class Digest(NamedTuple):
    title: str
    body: str
    sequence: int  # every event up to this one is told


def changed_words(event: Event, most: int) -> list[list[Piece]]:
    """For each of the first edits."""
    diffs = (word_diff(" ".join(edit.old.split()), " ".join(edit.new.split())) for edit in event.edits[:most])
    return [shortened(pieces, _CONTEXT, _LONGEST_CHANGE)[:_MOST_PIECES] for pieces in diffs]


def edit_lines(event: Event, most: int = _EDITS_TOLD) -> list[str]:
    more = [f"and {len(event.edits) - most:,} more"] if len(event.edits) > most else []
    return [*map(in_brackets, changed_words(event, most)), *more]


def digests(topics: str, notes: Iterable[Note], size: int) -> Iterator[Digest]:
    """As many as it takes for each to have at most `size` bytes. No crawled text is in a title, which is a header."""
    room = max(size - len(_title(topics, [])) * 3 - 60, size // 2)
    texts: list[str] = []
    events: list[Event] = []
    last = 0
    for note, alike in _each_edit_once(notes):
        more = [f"the same change on {len(alike):,} more pages of this site"] if alike else []
        text = _text(note, more).encode(errors="replace")[: room - 2].decode(errors="ignore")
        if texts and len("\n\n".join([*texts, text]).encode()) > room:
            yield Digest(_title(topics, events), "\n\n".join(texts), note.event.sequence - 1)
            texts, events = [], []
        texts.append(text)
        events += [note.event, *alike]
        last = max(last, events[-1].sequence)
    if texts:
        yield Digest(_title(topics, events), "\n\n".join(texts), last)


def _each_edit_once(notes: Iterable[Note]) -> Iterator[tuple[Note, list[Event]]]:
    """One edit all over a site, as of a notice or of its count of visitors, is one piece of news."""
    notes = iter(notes)
    while batch := list(islice(notes, _NOTES_COMPARED)):
        groups: dict[Hashable, list[Note]] = {}
        for note in batch:
            event = note.event
            is_plain = event.kind == "changed" and event.edits and not note.remarks
            groups.setdefault((host_of(event.url), *event.edits) if is_plain else event.sequence, []).append(note)
        told: list[tuple[Note, list[Event]]] = []
        for same in groups.values():
            is_common = len(same) >= _MANY_PAGES
            told += [(same[0], [each.event for each in same[1:]])] if is_common else [(each, []) for each in same]
        yield from sorted(told, key=lambda each: each[0].event.sequence)


def _title(topics: str, events: list[Event]) -> str:
    kinds = [event.kind for event in events]
    counts = [f"{kinds.count(kind)} {label.lower()}" for kind, label in LABELS.items() if kind in kinds]
    return _harmless(f"{topics[:60]}: {', '.join(counts)}")


def _text(note: Note, more: list[str]) -> str:
    event = note.event
    head = _harmless(f"{LABELS[event.kind]}: {event.title[:_LONGEST_TITLE]}")
    lines = (f"  {_harmless(line)}" for line in (*note.remarks, *edit_lines(event), *more))
    return "\n".join([head, quote(event.url, safe="%/:?#!$&'*+,;=~"), *lines])


def _harmless(text: str) -> str:
    return _LINK.sub("] ", printable(" ".join(text.split())).translate(_HARMLESS))
