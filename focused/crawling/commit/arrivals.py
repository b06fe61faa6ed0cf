"""Telling a page that has just appeared from an old one that the crawl has just reached."""

from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta

from focused.crawling.step import Step
from focused.pages.fingerprints import shown_likelihoods
from focused.records.page import Link, Page
from focused.store.watching import Sign

_HUB = 500  # characters: a page that says less is there for its links
_RECENT = timedelta(days=14)
_DAY = timedelta(days=1)  # a date has no time zone


def note_arrivals(step: Step, page: Page, links: Collection[Link], unknown: Collection[int]) -> None:
    """The page had been read before, and lacked these links. `unknown` are the keys that nothing else had named."""
    known = step.db.watching.signs(link.key for link in links)
    arrived = [link for link in links if link.key in unknown or link.key in known]
    shown = shown_likelihoods(page) if arrived and len(page.text) < _HUB else []
    signs = {link.key: max(_sign(page, link, shown), known.get(link.key, Sign.NONE)) for link in arrived}
    step.db.watching.save_signs(signs)


def _sign(page: Page, link: Link, shown: list[int]) -> int:
    if link.is_pager:
        return Sign.NONE
    is_listing = not page.blocks
    if is_listing or (page.page_type == "list" and (link.in_content or link.leads_entry)):
        return Sign.SURE
    # A margin may show old posts by turns.
    return Sign.LIKELY if link.in_content or (shown and link.block >= 0 and shown[link.block]) else Sign.NONE


def settle_arrival(step: Step, key: int, page: Page) -> int:
    """When a page is first stored, its own date has a say. Return its sign."""
    sign = before = step.db.watching.signs([key]).get(key, Sign.NONE)
    if page.published and sign != Sign.SURE:
        day, today = date.fromisoformat(page.published[:10]), _day_of(step.now)
        if day < today - _RECENT:
            sign = Sign.NONE
        elif _day_of(step.db.runs.first_start()) < day <= today + _DAY:
            sign = Sign.SURE
    if sign != before:
        step.db.watching.save_signs({key: sign})
    return sign


def _day_of(time: float) -> date:
    return datetime.fromtimestamp(time, UTC).date()
