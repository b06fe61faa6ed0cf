"""Writing outcomes to the store."""

from collections.abc import Sequence
from dataclasses import replace

from focused.crawl.linking import Linker, Source
from focused.crawl.step import Step
from focused.frontier import robots
from focused.frontier.robots import Rules
from focused.pages.fingerprints import content_digest
from focused.records.entry import PINNED, REVISIT_SCORE, Entry, Kind, State
from focused.records.outcome import Outcome, Result
from focused.records.page import Page, Verdict
from focused.store.pages import Change, NewVersion

MAX_ATTEMPTS = 6
MAX_REDIRECTS = 10
_FIRST_RETRY = 2.0  # seconds; each wait is four times the last, so the tries span eleven minutes
_STATES = {
    Result.FETCHED: State.DONE,
    Result.NOT_MODIFIED: State.DONE,
    Result.REDIRECTED: State.REDIRECTED,
    Result.RETRY: State.DEFERRED,
    Result.FAILED: State.FAILED,
    Result.SKIPPED: State.SKIPPED,
}


def is_last_attempt(entry: Entry) -> bool:
    return entry.attempts + 1 >= MAX_ATTEMPTS


def record(step: Step, outcomes: Sequence[Outcome]) -> set[int]:
    """Return the keys of the pages that are new to the store."""
    for outcome in outcomes:
        if outcome.entry.kind == Kind.ROBOTS:
            _record_robots(step, outcome)
    outcomes = [outcome for outcome in outcomes if outcome.entry.kind != Kind.ROBOTS]
    if not outcomes:
        return set()
    db, keys = step.db, [outcome.entry.key for outcome in outcomes]
    digests = db.pages.digests(keys)
    db.queue.save([_after(step, outcome) for outcome in outcomes])
    db.evidence.set_waiting(keys, False)
    _judge(step, outcomes)
    sources = []
    for outcome in outcomes:
        if outcome.result is Result.REDIRECTED:
            _follow_redirect(step, outcome)
        if outcome.items or (outcome.result is Result.FETCHED and outcome.entry.key in digests):
            db.items.replace(outcome.entry.key, outcome.items, step.now)
        if source := _save_page(step, outcome, digests.get(outcome.entry.key)):
            sources.append(source)
    answered = (Result.FETCHED, Result.NOT_MODIFIED)
    db.pages.mark_checked([o.entry.key for o in outcomes if o.result in answered and o.entry.key in digests], step.now)
    if sources:
        Linker(step, sources).link(step.pursuits)
    return {outcome.entry.key for outcome in outcomes if outcome.analysis} - digests.keys()


def _after(step: Step, outcome: Outcome) -> Entry:
    """The queue's row after the outcome."""
    if outcome.result is Result.REDIRECTED and outcome.entry.redirects >= MAX_REDIRECTS:
        outcome.result, outcome.reason = Result.FAILED, "too many redirects"
    elif outcome.result is Result.RETRY and is_last_attempt(outcome.entry):
        outcome.result = Result.FAILED
    entry = replace(outcome.entry, state=_STATES[outcome.result], reason=outcome.reason, due_at=None, redirect_to=None)
    if outcome.result is Result.RETRY:
        entry.due_at = outcome.retry_at or step.now + _FIRST_RETRY * 4**entry.attempts
        entry.attempts += 1
        step.next_due = min(step.next_due, entry.due_at)
    elif outcome.result is Result.REDIRECTED and outcome.redirect:
        entry.redirect_to = outcome.redirect.key
    elif entry.state == State.DONE:
        entry.attempts = 0
        if outcome.download and outcome.result is Result.FETCHED:
            headers = outcome.download.headers
            entry.etag, entry.last_modified = headers.get("etag"), headers.get("last-modified")
    return entry


def _judge(step: Step, outcomes: Sequence[Outcome]) -> None:
    """Pages come with their verdicts, unless the classifier has learned since, or no pipeline stood in between."""
    for pursuit in step.pursuits:
        name, judge = pursuit.name, pursuit.judge
        stale = {
            o.entry.key: o.analysis.terms for o in outcomes if o.analysis and o.judged_by.get(name) != judge.revision
        }
        renewed = judge.verdicts(stale) if stale else {}
        for outcome in outcomes:
            if outcome.entry.key in renewed:
                outcome.verdicts[name] = renewed[outcome.entry.key]
        step.db.verdicts.save(name, {o.entry.key: o.verdicts[name] for o in outcomes if o.analysis})


def _save_page(step: Step, outcome: Outcome, old_digest: int | None) -> Source | None:
    entry, analysis, download = outcome.entry, outcome.analysis, outcome.download
    if analysis is None or download is None:
        if not outcome.requests:
            return None
        # An errback, or a callback for JSON: its requests are links from a page that says nothing either way.
        blank = step.pursuits[0].analyser.analyse_page(Page(entry.url))
        verdicts = {pursuit.name: Verdict(pursuit.topic.threshold, False) for pursuit in step.pursuits}
        return Source(entry, blank, verdicts, max(step.pages, 1), False, outcome.requests, is_first_visit=False)
    source = Source(entry, analysis, outcome.verdicts, step.pages, outcome.follow_links, outcome.requests)
    digest = content_digest(download)
    if old_digest is None:
        step.pages += 1
        source.number = step.pages
    else:
        stored = step.db.pages.get(entry.key)
        source.is_first_visit, source.bias = False, REVISIT_SCORE if entry.kind == Kind.REVISIT else 0.0
        source.counted = frozenset(link.key for link in stored.page().links) if stored else frozenset()
    if digest != old_digest:
        change = Change.NEW if old_digest is None else Change.CHANGED
        step.db.pages.add_version(NewVersion(entry, change, download, analysis, digest, outcome.follow_links), step.now)
    return source


def _follow_redirect(step: Step, outcome: Outcome) -> None:
    """The target takes the place of the URL that led to it, and what was known about that."""
    source, db = outcome.entry, step.db
    assert outcome.redirect, "a redirect has a target"
    kind = Kind.PAGE if source.kind == Kind.REVISIT and outcome.redirect.key != source.key else source.kind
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
    for pursuit in step.pursuits:
        rows = db.evidence.rows(pursuit.name, {source.key, target.key})
        if (row := rows.get(source.key)) is None:
            continue
        why = pursuit.scope.block(target.url) if row.bias >= PINNED else pursuit.scope.refusal(target.url, target.depth)
        if why is None:
            wanted = True
            better = max(row, rows.get(target.key, row), key=lambda each: each.score)
            moved = better._replace(key=target.key, host=target.host, waiting=target.state == State.QUEUED)
            step.save_evidence(pursuit.name, [moved], [target])
    if wanted:
        db.queue.save([target])
    elif known is None:
        db.queue.save([replace(target, state=State.SKIPPED, reason=f"redirected: {why}")])


def _record_robots(step: Step, outcome: Outcome) -> None:
    entry, origin = outcome.entry, outcome.entry.request or ""
    if outcome.redirect and entry.redirects < robots.MAX_REDIRECTS:
        step.errands.append(
            replace(entry, url=outcome.redirect.url, host=outcome.redirect.host, redirects=entry.redirects + 1)
        )
    elif outcome.result is Result.NOT_MODIFIED and (stored := step.db.hosts.robots(origin)):
        step.rules.append((origin, Rules.parse(stored[1], stored[0])))
    elif outcome.result is Result.RETRY:
        step.rules.append((origin, Rules(outcome.retry_at or step.now + _FIRST_RETRY, trouble=outcome.reason)))
    else:  # a missing file, like one that redirects without end, forbids nothing
        body = (
            outcome.download.body[: robots.MAX_BYTES] if outcome.download and outcome.result is Result.FETCHED else b""
        )
        step.db.hosts.save_robots(origin, step.now, body)
        step.rules.append((origin, Rules.parse(body, step.now)))
