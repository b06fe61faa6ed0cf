"""Writing outcomes to the store."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from focused.crawling.commit.doubts import screen
from focused.crawling.commit.links import Linker
from focused.crawling.commit.listings import listings_to_read, pageless_source, settle_guess, take_listing
from focused.crawling.commit.own_requests import set_apart
from focused.crawling.commit.parts import join_parts
from focused.crawling.commit.redirects import follow_redirect
from focused.crawling.commit.responses import keep_responses
from focused.crawling.commit.source_page import SourcePage
from focused.crawling.commit.templates import Fitting, judge_revised
from focused.crawling.commit.versioning import keep
from focused.crawling.step import Step
from focused.frontier import retries, robots
from focused.frontier.robots import Rules
from focused.pages.fingerprints import title_key
from focused.records.entry import Entry, Kind, State
from focused.records.outcome import MAX_ATTEMPTS, Outcome, Result
from focused.records.reasons import NOT_KNOWN, TOO_MANY_REDIRECTS, status_of
from focused.records.urls import fingerprint
from focused.store.pages import StoredPage

_STATES = {
    Result.FETCHED: State.DONE,
    Result.NOT_MODIFIED: State.DONE,
    Result.REDIRECTED: State.REDIRECTED,
    Result.RETRY: State.DEFERRED,
    Result.FAILED: State.FAILED,
    Result.SKIPPED: State.SKIPPED,
    Result.ABSENT: State.DONE,
}


def record(step: Step, outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.entry.kind == Kind.ROBOTS:
            _record_robots(step, outcome)
        elif outcome.entry.is_guess and outcome.entry.key not in step.findings.spared:
            settle_guess(step, outcome)
    outcomes = [outcome for outcome in outcomes if outcome.entry.kind != Kind.ROBOTS]
    if not outcomes:
        return
    db, keys = step.db, [outcome.entry.key for outcome in outcomes]
    stored = db.pages.get_many(keys)
    if step.has_company:
        db.workers.lock_titles([title_key(each.analysis.page.title) for each in outcomes if each.analysis])
    fitting = Fitting(db, outcomes)
    fitting.fit(step.topics[0].analyser, stored)
    screen(step, outcomes, stored)
    set_apart(db, outcomes)
    rows = [_after(step, outcome) for outcome in outcomes]
    _judge(step, outcomes, stored)
    sources = [_take(step, outcome, row, stored.get(row.key)) for outcome, row in zip(outcomes, rows, strict=True)]
    keep_responses(step, outcomes)
    db.queue.save(rows)
    step.set_waiting(keys, False)
    for outcome in outcomes:
        if outcome.result is Result.REDIRECTED and outcome.redirect:
            follow_redirect(step, outcome.entry, outcome.redirect)
    if found := [source for source in sources if source]:
        Linker(step, found).link(step.topics)
    step.grown_sites += fitting.count()
    if joined := join_parts(db, (source.analysis.page for source in found)):
        judge_revised(step, joined)


def _take(step: Step, outcome: Outcome, row: Entry, stored: StoredPage | None) -> SourcePage | None:
    """Store what the fetch brought, and return what there is to follow from it."""
    if not row.policy.is_page:  # its feature hears of it, and it is never revisited
        return None
    if outcome.result is Result.ABSENT:
        row.due_at = outcome.retry_at
        return None
    source = keep(step, outcome, row, stored)
    if outcome.listing:
        return take_listing(step, outcome, outcome.listing)
    if source:
        source.requests = [*source.requests, *listings_to_read(step, source)]
    elif outcome.requests and outcome.analysis:  # a page that has not changed
        return SourcePage(row, outcome.analysis, outcome.verdicts, step.pages, False, outcome.requests, False)
    elif outcome.requests:  # from an errback, or a callback for JSON
        return pageless_source(step, outcome.entry, [], outcome.requests)
    return source


def _after(step: Step, outcome: Outcome) -> Entry:
    """The queue's row after the outcome."""
    if outcome.result is Result.REDIRECTED and outcome.entry.redirects >= outcome.most_redirects:
        outcome.result, outcome.reason = Result.FAILED, TOO_MANY_REDIRECTS
    elif outcome.result is Result.RETRY and outcome.is_last_attempt:
        outcome.result = Result.FAILED
    entry = replace(outcome.entry, state=_STATES[outcome.result], reason=outcome.reason, due_at=None, redirect_to=None)
    if outcome.result is Result.RETRY:
        usual = outcome.retry_at or step.steady + retries.wait_after(entry.attempts)
        entry.due_at = step.retries[entry.key] = step.findings.due.get(entry.key, usual)
        entry.attempts = retries.attempts_after(entry, entry.key in step.findings.spared)
    elif outcome.result is Result.REDIRECTED and outcome.redirect:
        if (space := entry.policy.key_space) != "GET":
            outcome.redirect = replace(outcome.redirect, key=fingerprint(outcome.redirect.url, space))
        entry.redirect_to = outcome.redirect.key
    elif entry.state == State.DONE:
        entry.attempts = 0
        if outcome.download and outcome.result is Result.FETCHED:
            headers = outcome.download.headers
            entry.etag, entry.last_modified = headers.get("etag"), headers.get("last-modified")
    return entry


def _judge(step: Step, outcomes: Sequence[Outcome], stored: Collection[int]) -> None:
    """Pages come with their verdicts, unless the classifier has learned since, or no pipeline stood in between."""
    step.judged.update(each.entry.key for each in outcomes if each.analysis)
    for topic in step.topics:
        name, judge = topic.name, topic.judge
        stale = {
            o.entry.key: o.analysis.terms for o in outcomes if o.analysis and o.judged_by.get(name) != judge.revision
        }
        renewed = judge.verdicts(stale) if stale else {}
        before = step.db.verdicts.get(name, stored)
        for outcome in outcomes:
            if outcome.entry.key in before and before[outcome.entry.key].relevant:
                outcome.relevant_before.append(name)
            if outcome.entry.key in renewed:
                outcome.verdicts[name] = renewed[outcome.entry.key]
        step.db.verdicts.save(name, {o.entry.key: o.verdicts[name] for o in outcomes if o.analysis})


def _record_robots(step: Step, outcome: Outcome) -> None:
    entry, origin = outcome.entry, outcome.entry.request or ""
    if outcome.redirect and entry.redirects < robots.MAX_REDIRECTS:
        step.errands.append(
            replace(entry, url=outcome.redirect.url, host=outcome.redirect.host, redirects=entry.redirects + 1)
        )
    elif outcome.result is Result.NOT_MODIFIED and (stored := step.db.hosts.robots(origin)):
        step.rules.append((origin, Rules.parse(stored[1], stored[0])))
    elif outcome.result in (Result.FETCHED, Result.REDIRECTED) or _is_missing(outcome):
        # A missing file forbids nothing, and neither does one that redirects without end.
        body = outcome.download.body[: robots.MAX_BYTES + 1] if outcome.download else b""
        step.db.hosts.save_robots(origin, step.steady, body)
        step.rules.append((origin, Rules.parse(body, step.steady)))
    else:
        failures = before.failures if (before := step.robots.get(origin)) else 0
        is_passing = outcome.result in (Result.RETRY, Result.NOT_MODIFIED)
        wait = retries.wait_after(failures if is_passing else MAX_ATTEMPTS)
        result = Result.RETRY if is_passing else outcome.result
        again_at = step.findings.due.get(entry.key) or max(outcome.retry_at or 0, step.steady + wait)
        step.rules.append((origin, Rules(again_at, None, outcome.reason or NOT_KNOWN, result, failures + 1)))


def _is_missing(outcome: Outcome) -> bool:
    return outcome.result is Result.FAILED and 300 <= status_of(outcome.reason) < 500
