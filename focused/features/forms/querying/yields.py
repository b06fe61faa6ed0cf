"""What a form's queries have brought, by the topic's present verdicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from focused.features.forms.tables import FormQuery
from focused.records.entry import State
from focused.records.page import Verdict
from focused.store import Database


@dataclass(frozen=True, slots=True)
class Yields:
    times_listed: Counter[int]  # by the key of a result, after its redirects
    verdicts: dict[int, Verdict]  # on those that were fetched
    new: list[int]  # for each query, the results that no earlier one had
    gains: list[int]  # how many of those are relevant


def yields_of(db: Database, topic: str, queries: Sequence[FormQuery]) -> Yields:
    entries = db.queue.entries({key for query in queries for key in query.results})
    moved = {key: db.queue.destination(key) for key, entry in entries.items() if entry.state == State.REDIRECTED}
    found = Yields(Counter(), db.verdicts.get(topic, {moved.get(key, key) for key in entries}), [], [])
    for query in queries:
        keys = {moved.get(key, key) for key in query.results}
        new = keys - found.times_listed.keys()
        found.new.append(len(new))
        found.gains.append(sum(found.verdicts[key].relevant for key in new if key in found.verdicts))
        found.times_listed.update(keys)
    return found
