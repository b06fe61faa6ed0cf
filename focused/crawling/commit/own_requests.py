"""Keys for a spider's requests that Scrapy's filter of duplicates would let through beside an earlier one."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from focused.records.entry import ORIGIN, Entry, Kind
from focused.records.outcome import Outcome
from focused.records.urls import fingerprint
from focused.store import Database


class Keys:
    """The first request for a URL has its plain key, and so meets the links to it. Any other gets one of its own."""

    def __init__(self, db: Database, entries: Iterable[Entry]) -> None:
        self._known = db.queue.entries({entry.key for entry in entries if entry.spider})

    def apart(self, entry: Entry) -> Entry:
        if not entry.spider:
            return entry
        known = self._known.setdefault(entry.key, entry)
        if known.spider is None and known.is_waiting:
            known = self._known[entry.key] = entry
        if known.spider is None or _identity(known) == _identity(entry):
            return entry
        return replace(entry, key=fingerprint(entry.url, f"{entry.key} {_identity(entry)}"))

    def missed_its_callback(self, entry: Entry) -> bool:
        """Its URL was fetched as a plain link or an example, before the spider asked for it."""
        known = self._known.get(entry.key)
        if known is None or known.spider or known.is_waiting:
            return False
        return known.kind == Kind.EXAMPLE or "callback" in json.loads(entry.request or "{}")


def set_apart(db: Database, outcomes: Sequence[Outcome]) -> None:
    asked = [own.entry for outcome in outcomes for own in outcome.requests]
    keys = Keys(db, [*asked, *(outcome.redirect for outcome in outcomes if outcome.redirect)])
    for outcome in outcomes:
        outcome.redirect = outcome.redirect and keys.apart(outcome.redirect)
        for own in outcome.requests:
            own.again |= keys.missed_its_callback(own.entry)
            own.entry = keys.apart(own.entry)


def _identity(entry: Entry) -> str:
    origin = json.loads(entry.request).get(ORIGIN, "") if entry.request and f'"{ORIGIN}"' in entry.request else ""
    return f"{entry.spider} {origin}"
