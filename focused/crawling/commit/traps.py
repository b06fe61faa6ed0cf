"""What finding a trap means for the queue."""

from collections.abc import Sequence

from focused.crawling.step import Step
from focused.records.entry import Entry
from focused.records.page import Analysis
from focused.records.priority import SUSPECT
from focused.records.reasons import NOTHING_NEW
from focused.store.traps import TrapQueries


def observe(step: Step, entry: Entry, analysis: Analysis, is_copy: bool) -> bool:
    """Return whether the page brought nothing new."""
    finding, queries = step.traps.observe(entry.url, analysis, is_copy), TrapQueries(step.db.connection)
    queries.open(finding.opens)
    if finding.closes:
        queries.close(finding.closes)
        _clear_queue(step, [each for each in queries.waiting_links(entry.host) if step.traps.is_closed(each.url)])
    return finding.is_stale


def _clear_queue(step: Step, inside: Sequence[Entry]) -> None:
    """Those that the trap itself led to leave the queue, and the others go last."""
    parents = step.db.queue.entries({entry.parent for entry in inside if entry.parent is not None})
    copies = step.db.pages.copies_among(parents)
    stale = {key for key, parent in parents.items() if key in copies or step.traps.is_closed(parent.url)}
    step.withdraw([entry for entry in inside if entry.parent in stale], NOTHING_NEW)
    for topic in step.topics:
        rows = step.db.evidence.rows(topic.name, [entry.key for entry in inside if entry.parent not in stale])
        last = [
            row._replace(bonus=SUSPECT, score=row.score / -SUSPECT)
            for row in rows.values()
            if not row.tier and row.bonus >= 0
        ]
        step.db.evidence.save(topic.name, last)
