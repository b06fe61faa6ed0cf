"""What a fetch means for the stored page: new, changed, the same or gone; and when to look again."""

from dataclasses import replace

from focused.crawl.commit import session_ids as sessions
from focused.crawl.commit import traps as trapping
from focused.crawl.commit.copies import find_original
from focused.crawl.commit.links import SourcePage
from focused.crawl.commit.templates import template_of
from focused.crawl.step import Step
from focused.frontier import revisits
from focused.pages.fingerprints import says_the_same, title_key
from focused.records.entry import LISTINGS, Entry, Kind, State
from focused.records.outcome import Change, Outcome, Result
from focused.records.packing import body_digest
from focused.records.priority import Tier
from focused.records.reasons import HTTP, SOFT_404
from focused.store.pages import NewVersion, StoredPage

NOT_FOUND = (HTTP(404), HTTP(410), SOFT_404)


def keep(step: Step, outcome: Outcome, row: Entry, stored: StoredPage | None) -> SourcePage | None:
    """`row` is the queue's row after the outcome, and gets its next due time. Return the page, if it has news."""
    db, key = step.db, row.key
    is_answer = outcome.result is Result.FETCHED
    has_new_items = bool(outcome.items or (stored and is_answer)) and db.items.replace(key, outcome.items, step.now)
    if stored is None:
        if row.state == State.DONE:
            if outcome.listing:
                row.kind = Kind.FEED if outcome.listing.is_feed else Kind.SITEMAP
            row.due_at = step.now + (revisits.FEED_INTERVAL if row.kind == Kind.FEED else revisits.FIRST_INTERVAL)
        elif row.kind in LISTINGS and not row.is_waiting and outcome.entry.due_at is not None:
            row.due_at = step.now + revisits.FIRST_INTERVAL  # it was read before, and may be back
        return _add_version(step, outcome, None) if outcome.analysis and is_answer else None
    if outcome.reason in NOT_FOUND or (outcome.redirect and outcome.redirect.key != key):
        _mark_gone(step, outcome, row, stored)
    elif outcome.result in (Result.FAILED, Result.SKIPPED):  # what we have is still the best that is known
        row.state, row.attempts = State.DONE, 0
        row.due_at = outcome.retry_at or step.now + revisits.FIRST_INTERVAL
    elif row.state == State.DONE:
        has_changed = is_answer and (stored.gone or has_new_items or _differs(step, outcome, stored))
        history = revisits.after_check(stored.history, step.now - stored.checked_at, has_changed)
        db.pages.mark_checked(key, history, step.now)
        row.due_at = step.now + revisits.interval(history, db.verdicts.highest_score(key))
        if has_changed and outcome.analysis:
            return _add_version(step, outcome, stored)
        if outcome.download and not stored.has_body and any(each.relevant for each in outcome.verdicts.values()):
            db.pages.restore_body(stored, outcome.download)
    return None


def _differs(step: Step, outcome: Outcome, stored: StoredPage) -> bool:
    if not outcome.analysis or not outcome.download or body_digest(outcome.download) == stored.digest:
        return False
    own = replace(stored.page(), continued=[])
    new, old = map(template_of(step.db, stored.host).stripped, (outcome.analysis.page, own))
    return not says_the_same(old, new) or new.noindex != old.noindex


def _mark_gone(step: Step, outcome: Outcome, row: Entry, stored: StoredPage) -> None:
    if not stored.gone:
        step.db.pages.mark_gone(stored, step.now)
        step.db.items.replace(row.key, (), step.now)
        outcome.change = Change.GONE
    row.etag = row.last_modified = None  # if it comes back, we want it whole
    # A broken deployment answers 404 too, so the first one is checked soon.
    row.due_at = step.now + (revisits.GONE_INTERVAL if stored.gone else revisits.FIRST_INTERVAL)


def _add_version(step: Step, outcome: Outcome, stored: StoredPage | None) -> SourcePage:
    db, entry, analysis, download = step.db, outcome.entry, outcome.analysis, outcome.download
    assert analysis and download, "only pages have versions"
    original = None if stored else sessions.compare(step, entry, analysis.page)
    original = original or find_original(db, entry, analysis)
    copy_of = original.key if original and not original.gives_way else None
    outcome.change = Change.CHANGED if stored else Change.NEW
    outcome.is_listed = copy_of is None and not analysis.page.noindex
    title = title_key(analysis.page.title)
    has_copies = stored is not None and db.pages.has_copies(entry.key)
    db.pages.add_version(
        NewVersion(entry, outcome.change, download, analysis, outcome.follow_links, title, copy_of), step.now
    )
    if original and original.gives_way:
        db.pages.make_copy(original.key, entry.key)
    elif has_copies and not original and (heir := find_original(db, entry, analysis)):
        db.pages.make_copy(heir.key, entry.key)  # the edit was too small to set its copies apart
    source = SourcePage(entry, analysis, outcome.verdicts, step.pages, outcome.follow_links, outcome.requests)
    if stored:
        source.is_first_visit, source.tier = False, Tier.DUE if entry.kind == Kind.REVISIT else Tier.LINK
        source.counted = frozenset(link.key for link in stored.page().links)
    else:
        source.number = step.pages = step.pages + 1
        source.is_stale = trapping.observe(step, entry, analysis, is_copy=original is not None)
    return source
