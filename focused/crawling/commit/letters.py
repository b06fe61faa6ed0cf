"""Links and redirects to hosts of other workers, as they travel through the inbox."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from focused.records.entry import Entry
from focused.records.evidence import EvidenceRow
from focused.store.inbox import Letter, LetterKind

_values = attrgetter(*(each.name for each in fields(Entry)))


class Proposal(NamedTuple):
    """What one step's links say of a URL."""

    entry: Entry
    row: EvidenceRow  # with only this step's evidence
    insists: bool  # it goes back into the queue, or takes the place of the request that waits


def link_letters(topic: str, proposals: Iterable[Proposal]) -> list[Letter]:
    by_host = defaultdict[str, list[Proposal]](list)
    for proposal in proposals:
        by_host[proposal.entry.host].append(proposal)
    return [Letter(host, LetterKind.LINKS, topic, _packed(some)) for host, some in by_host.items()]


def proposals_in(letter: Letter) -> list[Proposal]:
    head, _, data = letter.data.partition(b"\n")
    found, start = [], 0
    for values, score, bonus, tier, size, insists in from_json(head):
        entry = Entry(*values)
        row = EvidenceRow(entry.key, entry.host, score, bonus, True, data[start : (start := start + size)], tier)
        found.append(Proposal(entry, row, insists))
    return found


def redirect_letter(source: Entry, target: Entry) -> Letter:
    return Letter(target.host, LetterKind.REDIRECT, data=to_json([_plain(source), _plain(target)]))


def redirect_in(letter: Letter) -> tuple[Entry, Entry]:
    source, target = from_json(letter.data)
    return Entry(*source), Entry(*target)


def _packed(proposals: list[Proposal]) -> bytes:
    head = [(_plain(entry), row.score, row.bonus, row.tier, len(row.data), again) for entry, row, again in proposals]
    return b"".join([to_json(head), b"\n", *(each.row.data for each in proposals)])


def _plain(entry: Entry) -> Any:
    return _values(replace(entry, reason=None) if entry.reason else entry)
