"""Redirects go through the queue, so their targets meet the seen set, the scope, robots.txt and their host's delay."""

from dataclasses import replace

from focused.crawl.step import Step
from focused.records.entry import MEDIA, SEED_SCORE, Kind, State
from focused.records.outcome import Outcome

MAX_REDIRECTS = 10


def follow_redirect(step: Step, outcome: Outcome) -> None:
    """The target takes the place of the URL that led to it, and what was known about that."""
    source, db = outcome.entry, step.db
    assert outcome.redirect, "a redirect has a target"
    # A feed that is turned off may lead to a page. If the target is a listing, its content will show it.
    keeps_kind = source.kind in (Kind.EXAMPLE, *MEDIA) or source.is_guess or outcome.redirect.key == source.key
    kind = source.kind if keeps_kind else Kind.PAGE
    target = replace(
        outcome.redirect, kind=kind, depth=source.depth, parent=source.parent, redirects=source.redirects + 1
    )
    known = db.queue.entry(target.key)
    # A URL that redirected may answer differently now that a cookie is set. A loop ends at MAX_REDIRECTS.
    if known and not known.is_waiting and known.state != State.REDIRECTED:
        return
    if known and known.is_waiting:
        target = replace(known, kind=Kind.EXAMPLE if kind == Kind.EXAMPLE else known.kind)
        if source.request and not known.request:
            target.spider, target.request = outcome.redirect.spider, outcome.redirect.request
    wanted, why = False, None
    parent = db.queue.entry(source.parent) if source.parent is not None else None
    trap = step.traps.refusal(target.url, source.url) or step.traps.refusal(target.url, (parent or source).url)
    for topic in step.topics:
        rows = db.evidence.rows(topic.name, {source.key, target.key})
        if (row := rows.get(source.key)) is None:
            continue
        if kind in MEDIA:
            why = topic.scope.media_refusal(target.url)
        elif row.bonus >= SEED_SCORE or source.is_guess:
            why = topic.scope.block(target.url) or trap
        else:
            why = topic.scope.refusal(target.url, target.depth) or trap
        if why is None:
            wanted = True
            better = max(row, rows.get(target.key, row), key=lambda each: each.score)
            moved = better._replace(key=target.key, host=target.host, waiting=target.state == State.QUEUED)
            step.save_evidence(topic.name, [moved], [target])
    if wanted:
        db.queue.save([target])
    elif known is None and not source.is_guess:
        db.queue.save([replace(target, state=State.SKIPPED, reason=f"redirected: {why}")])
