"""Redirects go through the queue, so their targets meet the seen set, the scope, robots.txt and their host's delay."""

from dataclasses import replace

from focused.crawling.commit.letters import redirect_letter
from focused.crawling.step import Step
from focused.frontier.admission import Referrer, admit
from focused.records.entry import Entry, Kind, State, policy_of
from focused.records.feature import Reach
from focused.records.priority import Tier
from focused.records.reasons import NOT_KNOWN, REDIRECTED


def follow_redirect(step: Step, source: Entry, redirect: Entry) -> None:
    """The target takes the place of the URL that led to it, and what was known about that."""
    if not step.owns(redirect.host):
        step.letters.append(redirect_letter(source, redirect))
        return
    db = step.db
    # A feed that is turned off may lead to a page. If the target is a listing, its content will show it.
    keeps_kind = source.policy.outlives_redirect or source.is_guess or redirect.key == source.key
    kind = source.kind if keeps_kind else Kind.PAGE
    target = replace(redirect, kind=kind, depth=source.depth, parent=source.parent, redirects=source.redirects + 1)
    known = db.queue.entry(target.key)
    # A URL that redirected may answer differently now that a cookie is set. A loop ends at the limit on redirects.
    if known and not known.is_waiting and known.state != State.REDIRECTED:
        return
    if known and known.is_waiting:
        target = replace(known, kind=Kind.EXAMPLE if kind == Kind.EXAMPLE else known.kind)
        if source.request and not known.request:
            target.spider, target.request = redirect.spider, redirect.request
    wanted, why = False, None
    parent = db.queue.entry(source.parent) if source.parent is not None else None
    referrers = [Referrer(step.traps, each.url) for each in (source, parent or source) if source.policy.is_page]
    for topic in step.topics:
        rows = db.evidence.rows(topic.name, {source.key, target.key})
        if (row := rows.get(source.key)) is None:
            continue
        reach = Reach.BLOCKS if row.tier >= Tier.SEED or source.is_guess else policy_of(kind).reach
        if (why := admit(topic.scope, target.url, target.depth, reach, *referrers)) is None:
            wanted = True
            better = max(row, rows.get(target.key, row), key=lambda each: each.priority)
            moved = better._replace(key=target.key, host=target.host, waiting=target.state == State.QUEUED)
            step.save_evidence(topic.name, [moved], [target])
    if wanted:
        db.queue.save([target])
        if step.is_refresh and known is None and (signs := db.watching.signs([source.key])):
            db.watching.save_signs({target.key: signs[source.key]})
    elif known is None and not source.is_guess:
        db.queue.save([replace(target, state=State.SKIPPED, reason=REDIRECTED(why or NOT_KNOWN))])
