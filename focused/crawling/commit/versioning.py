"""What a fetch means for the stored page: new, changed, the same or gone; and when to look again."""

from focused.crawling.commit import session_ids as sessions
from focused.crawling.commit import traps as trapping
from focused.crawling.commit.arrivals import settle_arrival
from focused.crawling.commit.copies import Original, find_original
from focused.crawling.commit.edits import edits_to_report
from focused.crawling.commit.source_page import SourcePage
from focused.crawling.step import Step
from focused.frontier import revisits
from focused.pages.differences import differs
from focused.pages.fingerprints import title_key
from focused.records.entry import LISTINGS, Entry, Kind, State
from focused.records.outcome import MINOR, Change, Outcome, Result
from focused.records.packing import body_digest
from focused.records.priority import Tier
from focused.records.reasons import NOT_FOUND
from focused.store.pages import NewVersion, StoredPage
from focused.store.watching import Difference, Sign

_ANSWERS = (Result.FETCHED, Result.NOT_MODIFIED)


def keep(step: Step, outcome: Outcome, row: Entry, stored: StoredPage | None) -> SourcePage | None:
    """`row` is the queue's row after the outcome, and gets its next due time. Return the page, if it is another."""
    source = _keep(step, outcome, row, stored)
    if row.due_at is not None and not row.is_waiting:
        row.due_at = step.schedule.due(row, row.due_at, step.now, _is_wanted(step, outcome, stored))
    return source


def _is_wanted(step: Step, outcome: Outcome, stored: StoredPage | None) -> bool:
    if not step.schedule.is_set or not (stored or outcome.analysis) or outcome.result not in _ANSWERS:
        return True
    key = outcome.entry.key
    return any(each.relevant for topic in step.topics for each in step.db.verdicts.get(topic.name, [key]).values())


def _keep(step: Step, outcome: Outcome, row: Entry, stored: StoredPage | None) -> SourcePage | None:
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
        return _add_first(step, outcome) if outcome.analysis and is_answer else None
    if outcome.reason in NOT_FOUND or (outcome.redirect and outcome.redirect.key != key):
        _mark_gone(step, outcome, row, stored)
    elif outcome.result in (Result.FAILED, Result.SKIPPED):  # what we have is still the best that is known
        row.state, row.attempts = State.DONE, 0
        row.due_at = outcome.retry_at or step.now + revisits.FIRST_INTERVAL
    elif row.state == State.DONE:
        source = _add_later(step, outcome, stored, has_new_items) if is_answer else None
        has_news = has_new_items or (source is not None and _has_news(step, outcome, source))
        history = revisits.after_check(stored.history, step.now - stored.checked_at, has_news)
        db.pages.mark_checked(key, history, step.now)
        row.due_at = step.now + revisits.interval(history, db.verdicts.highest_score(key))
        is_wanted = any(each.relevant for each in outcome.verdicts.values())
        if source is None and outcome.download and not stored.has_body and is_wanted:
            db.pages.restore_body(stored, outcome.download)
        return source
    return None


def _has_news(step: Step, outcome: Outcome, source: SourcePage) -> bool:
    """Every page of a list changes when its entries move down. That is no reason to come back sooner."""
    page = source.analysis.page
    if page.page_type != "list":
        return outcome.change is Change.CHANGED
    added = {link.key for link in page.links if link.in_content and not link.is_pager} - source.counted
    return len(step.db.queue.entries(added)) < len(added)


def _mark_gone(step: Step, outcome: Outcome, row: Entry, stored: StoredPage) -> None:
    if not stored.gone:
        step.db.pages.mark_gone(stored, step.now)
        step.db.items.replace(row.key, (), step.now)
        outcome.change = Change.GONE
    row.etag = row.last_modified = None  # if it comes back, we want it whole
    # A broken deployment answers 404 too, so the first one is checked soon.
    row.due_at = step.now + (revisits.GONE_INTERVAL if stored.gone else revisits.FIRST_INTERVAL)


def _add_first(step: Step, outcome: Outcome) -> SourcePage:
    entry, analysis = outcome.entry, outcome.analysis
    assert analysis, "only pages have versions"
    outcome.change = Change.NEW
    original = sessions.compare(step, entry, analysis.page) or find_original(step.db, entry, analysis)
    _add_version(step, outcome, original)
    step.pages += 1
    source = SourcePage(entry, analysis, outcome.verdicts, step.pages, outcome.follow_links, outcome.requests)
    source.is_stale = trapping.observe(step, entry, analysis, is_copy=original is not None)
    sign = settle_arrival(step, entry.key, analysis.page)
    if step.is_refresh and sign == Sign.SURE and analysis.page.page_type == "list":
        source.tier = Tier.DUE  # such as a new month's archive
    return source


def _add_later(step: Step, outcome: Outcome, stored: StoredPage, has_new_items: bool) -> SourcePage | None:
    """Whatever differs is stored. Whether it is reported is another question."""
    db, entry, analysis = step.db, outcome.entry, outcome.analysis
    is_news = stored.gone or has_new_items
    if not (analysis and outcome.download) or (body_digest(outcome.download) == stored.digest and not is_news):
        return None
    if not (differs(old := stored.page(), analysis.page) or is_news):
        return None
    edits = edits_to_report(step, stored, old, analysis.page)
    outcome.change = Change.CHANGED if is_news or edits or old.noindex != analysis.page.noindex else None
    has_copies, original = db.pages.has_copies(entry.key), find_original(db, entry, analysis)
    sequence = _add_version(step, outcome, original)
    if outcome.change:
        relevant = [name for name, verdict in outcome.verdicts.items() if verdict.relevant]
        db.watching.save_difference(sequence, Difference(edits, outcome.relevant_before, relevant))
    if has_copies and not original and (heir := find_original(db, entry, analysis)):
        db.pages.make_copy(heir.key, entry.key)  # the edit was too small to set its copies apart
    source = SourcePage(entry, analysis, outcome.verdicts, step.pages, outcome.follow_links, outcome.requests)
    source.is_first_visit, source.tier = False, Tier.DUE if entry.kind == Kind.REVISIT else Tier.LINK
    source.counted = frozenset(link.key for link in old.links)
    return source


def _add_version(step: Step, outcome: Outcome, original: Original | None) -> int:
    entry, analysis, download = outcome.entry, outcome.analysis, outcome.download
    assert analysis and download
    copy_of = original.key if original and not original.gives_way else None
    outcome.is_listed = copy_of is None and not analysis.page.noindex
    change, title = outcome.change or MINOR, title_key(analysis.page.title)
    version = NewVersion(entry, change, download, analysis, outcome.follow_links, title, copy_of)
    sequence = step.db.pages.add_version(version, step.now)
    if original and original.gives_way:
        step.db.pages.make_copy(original.key, entry.key)
    return sequence
