"""A bad answer never replaces a good page: it counts as a failure, until it has lasted too long to be one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from focused.crawling.step import Step
from focused.frontier import retries, revisits
from focused.pages import stand_ins
from focused.pages.fingerprints import digest_of, share_kept
from focused.pages.sign_in import is_login_url
from focused.pages.stand_ins import FRAME_LINKS, StandIn, count_words, site_links
from focused.records.entry import Kind
from focused.records.outcome import Outcome, Result
from focused.records.page import Page
from focused.records.urls import host_of
from focused.store.doubts import Doubt, DoubtQueries
from focused.store.pages import StoredPage

_PAGES = (Kind.PAGE, Kind.EXAMPLE, Kind.REVISIT)
_FIRST_WAIT = 600.0
_QUICK_TRIES = 2  # of a page that was never had, within the run
# The check at which an answer is believed: one that is only odd, and one that names its trouble.
_CHECKS_IF_ODD, _CHECKS_IF_NAMED = 5, 10
_LONGEST_DOUBT, _LEAST_CHECKS = 7 * revisits.DAY, 3
_MANY_URLS = 3
_REMNANT = 0.2  # a page with less than this share of its text, or of its links, has lost them
_NO_WORDS, _FEW_WORDS, _MESSAGE_WORDS = 2, 30, 120
_MESSAGE_CHARACTERS = 2000
_ODD = (StandIn.OTHER, StandIn.DETOUR)


class _Surprise(NamedTuple):
    answer: int
    kind: StandIn | None  # None: it is believed, unless many URLs give the same


def screen(step: Step, outcomes: Sequence[Outcome], stored: Mapping[int, StoredPage]) -> None:
    """Turn the answers that stand in for a page into failures, each with the time of its next try."""
    queries = DoubtQueries(step.db.connection)
    answers = [each for each in outcomes if each.entry.kind in _PAGES and (each.is_page or each.redirect)]
    answers = [each for each in answers if each.entry.key in stored or not each.is_spiders]
    before = queries.of(each.entry.key for each in answers)
    surprises = {each.entry.key: found for each in answers if (found := _surprise(each, stored.get(each.entry.key)))}
    queries.drop(before.keys() - surprises.keys())
    together = Counter(surprise.answer for surprise in surprises.values())
    for outcome in answers:
        if (key := outcome.entry.key) not in surprises:
            continue
        answer, kind = surprises[key]
        is_common = max(together[answer], queries.count_others(key, answer) + 1) >= _MANY_URLS
        kind = kind or (StandIn.OTHER if is_common else None)
        old = before.get(key)
        doubt = Doubt(key, answer, old.since if old and old.checks else step.now, old.checks + 1 if old else 1)
        is_notice = key not in stored and not is_common and doubt.checks > _QUICK_TRIES and _is_framed(outcome)
        if kind is None or is_notice or _has_lasted(doubt, kind, step.now):
            queries.save(doubt._replace(checks=0))
        else:
            queries.save(doubt)
            _set_aside(outcome, kind, doubt.checks, key in stored, step)


def _is_framed(outcome: Outcome) -> bool:
    """A site's own notice of maintenance is a page like any other, with the site's menu."""
    return outcome.analysis is not None and len(site_links(outcome.analysis.page)) >= FRAME_LINKS


def _has_lasted(doubt: Doubt, kind: StandIn, now: float) -> bool:
    is_old = doubt.checks >= _LEAST_CHECKS and now - doubt.since >= _LONGEST_DOUBT
    return is_old or doubt.checks >= (_CHECKS_IF_ODD if kind in _ODD else _CHECKS_IF_NAMED)


def _set_aside(outcome: Outcome, kind: StandIn, checks: int, is_stored: bool, step: Step) -> None:
    outcome.analysis = outcome.redirect = None
    outcome.items, outcome.requests, outcome.is_listed = [], [], False
    outcome.reason = kind.value
    wait = min(_FIRST_WAIT * 3.0 ** (checks - 1), revisits.FIRST_INTERVAL)
    if is_stored:
        outcome.result, outcome.retry_at = Result.FAILED, step.now + wait
    else:  # the doubt ends the tries, or a page that was misjudged would be lost
        outcome.result, outcome.entry.attempts = Result.RETRY, 0
        wait = retries.wait_after(checks - 1) if checks <= _QUICK_TRIES else wait / 3**_QUICK_TRIES
        outcome.retry_at = step.steady + wait


def _surprise(outcome: Outcome, stored: StoredPage | None) -> _Surprise | None:
    if outcome.redirect:
        return _surprising_redirect(outcome, outcome.redirect.url, stored)
    if outcome.result is not Result.FETCHED:
        return None
    if outcome.analysis is None:
        return _Surprise(0, StandIn.OTHER) if stored else None
    page = outcome.analysis.page
    answer = digest_of(f"{outcome.entry.host} {page.title} {page.text[:_MESSAGE_CHARACTERS]}")
    if stored is None:
        kind = None if outcome.is_incomplete or outcome.items else stand_ins.plainly_stands_in(page)
        # For a stranger, a login page may well be all there is.
        is_expected = kind is StandIn.LOGIN or stand_ins.is_detour(page.url)
        return _Surprise(answer, kind) if kind and not is_expected else None
    old = stored.page()
    if (old.title, old.text) == (page.title, page.text) and (page.links or not old.links):
        return None
    said = replace(  # a message may keep the page's titles
        page,
        title="" if page.title == old.title else page.title,
        window_title="" if page.window_title == old.window_title else page.window_title,
    )
    kind = stand_ins.plainly_stands_in(said)
    if kind and kind is stand_ins.plainly_stands_in(old):
        return None
    has_lost_text = share_kept(old.text, page.text) < _REMNANT
    if not has_lost_text and not (kind and kind is not StandIn.LOGIN and old.title != page.title):
        return None
    if stand_ins.retracts(said) and not stand_ins.sounds_like(said) and count_words(page.text) > _NO_WORDS:
        return None
    return _Surprise(answer, kind or _what_replaced(old, page, outcome.is_incomplete))


def _surprising_redirect(outcome: Outcome, target: str, stored: StoredPage | None) -> _Surprise | None:
    source = outcome.entry
    if (outcome.redirect and outcome.redirect.key == source.key) or (stored and stored.gone):
        return None
    answer = digest_of(target.partition("?")[0])
    is_detour = stand_ins.is_detour(target) and not stand_ins.is_detour(source.url)
    if stored is None:
        return _Surprise(answer, StandIn.DETOUR) if is_detour and outcome.is_temporary else None
    if is_detour or (is_login_url(target) and not is_login_url(source.url)):
        return _Surprise(answer, StandIn.MAINTENANCE if is_detour else StandIn.LOGIN)
    # Many sites announce a move with 302. The page then keeps its name.
    is_move = not outcome.is_temporary or _name_in(target) == _name_in(source.url)
    return _Surprise(digest_of(target), None if is_move else StandIn.DETOUR)


def _name_in(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return PurePosixPath(parts.path).stem.casefold() or host_of(url), parts.query


def _what_replaced(old: Page, new: Page, is_shell: bool) -> StandIn | None:
    """The old text is gone. A rewrite keeps the site's frame, or has as much to say."""
    had, has = count_words(old.text), count_words(new.text)
    frame, links = site_links(old), site_links(new)
    keeps_frame = bool(frame) and len(frame & links) >= _REMNANT * len(frame)
    has_lost_frame = bool(frame) and not keeps_frame and len(links) < FRAME_LINKS
    is_retitled = share_kept(old.title, new.title, run=1) < 0.5
    has_shrunk = has < _REMNANT * had
    if has < had and (not has or (has <= _NO_WORDS and has_shrunk) or (is_shell and not keeps_frame)):
        return StandIn.EMPTY
    is_message = has <= _MESSAGE_WORDS and (has_lost_frame or has_shrunk)
    if (is_message or (has_lost_frame and is_retitled)) and (kind := stand_ins.sounds_like(new)):
        return kind
    if keeps_frame:
        is_odd = has_shrunk and has <= _FEW_WORDS and (is_shell or stand_ins.hints_at_trouble(new))
    elif has_lost_frame:
        is_odd = is_message and (has_shrunk or (is_retitled and (has < had or len(frame) >= FRAME_LINKS)))
    else:
        is_odd = has <= _FEW_WORDS and has < had and is_retitled and (has_shrunk or stand_ins.hints_at_trouble(new))
    return StandIn.OTHER if is_odd else None
