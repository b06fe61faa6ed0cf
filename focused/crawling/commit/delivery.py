"""A host's owner takes into its queue what other workers have found for it."""

from collections.abc import Sequence
from dataclasses import replace

from focused.crawling.commit.boosts import merged_boost
from focused.crawling.commit.letters import Proposal, proposals_in, redirect_in
from focused.crawling.commit.redirects import follow_redirect
from focused.crawling.commit.scoring import scored_rows
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState, View
from focused.records.entry import Entry, State
from focused.records.evidence import EvidenceRow
from focused.store.inbox import Letter, LetterKind


def deliver(step: Step, letters: Sequence[Letter]) -> None:
    for topic in step.topics:
        of_topic = (each for each in letters if each.kind == LetterKind.LINKS and each.topic == topic.name)
        proposals = [proposal for letter in of_topic for proposal in proposals_in(letter)]
        if entries := _enter(step, proposals):
            _score(step, topic, entries, [each.row for each in proposals if each.entry.key in entries])
    for letter in letters:
        if letter.kind == LetterKind.REDIRECT:
            follow_redirect(step, *redirect_in(letter))


def deliver_without_evidence(step: Step, topic: TopicState) -> None:
    """Before a review, which may be by another strategy than the one that wrote the letters."""
    proposals = [each for letter in step.db.inbox.take_requests(topic.name) for each in proposals_in(letter)]
    entries = _enter(step, proposals)
    rows = (each.row for each in proposals if each.entry.key in entries)
    step.db.evidence.add(topic.name, [r._replace(data=b"", waiting=entries[r.key].state == State.QUEUED) for r in rows])


def _enter(step: Step, proposals: Sequence[Proposal]) -> dict[int, Entry]:
    """Return those that wait. Some were fetched while the letter was on its way."""
    stored = step.db.queue.entries({each.entry.key for each in proposals})
    entries = dict(stored)
    for new, _, insists in proposals:
        old = entries.get(new.key)
        if old is None or (insists and not old.is_waiting):
            entries[new.key] = new
        elif old.is_waiting:
            old = replace(old, depth=new.depth, parent=new.parent) if new.depth < old.depth else old
            is_asked_for = new.request not in (None, old.request) and (old.request is None or insists)
            entries[new.key] = replace(old, spider=new.spider, request=new.request) if is_asked_for else old
    step.db.queue.save(entry for key, entry in entries.items() if entry is not stored.get(key))
    return {key: entry for key, entry in entries.items() if entry.is_waiting}


def _score(step: Step, topic: TopicState, entries: dict[int, Entry], news: Sequence[EvidenceRow]) -> None:
    layout, rows = topic.strategy.layout, step.db.evidence.rows(topic.name, entries)
    places = {key: place for place, key in enumerate(entries)}
    evidence = layout.unpack([rows[key].data if key in rows else b"" for key in entries])
    evidence.merge([places[row.key] for row in news], layout.unpack([row.data for row in news]))
    for new in news:
        tier, bonus = merged_boost(rows.get(new.key), (new.tier, new.bonus))
        rows[new.key] = new._replace(tier=tier, bonus=bonus)
    boosts, waiting = [(rows[key].tier, rows[key].bonus) for key in entries], list(entries.values())
    scored = scored_rows(topic, waiting, evidence, boosts, View(step.db, topic, step.pages))
    step.save_evidence(topic.name, scored, waiting)
