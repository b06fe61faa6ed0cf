"""Keeping to a relevant thread until its last page, and away from other views of it."""

from collections.abc import Collection, Mapping, Sequence

from focused.crawling.hooks import CrawlHook, RunContext
from focused.features.forums.addresses import other_pages, other_views
from focused.features.forums.reasons import OTHER_VIEW
from focused.records.page import Page, Verdict
from focused.records.reason import Reason
from focused.store import Database

_SOON, _FADING = 1.0, 0.9


class ThreadLinks(CrawlHook):
    def __init__(self, avoids_traps: bool) -> None:
        self._avoids_traps = avoids_traps

    @classmethod
    def for_run(cls, db: Database, run: RunContext) -> Sequence[CrawlHook]:
        return [cls(bool(run.options.trap_limit))]

    def link_refusals(self, page: Page, own: Collection[int]) -> Mapping[int, Reason]:
        views = other_views(page) if self._avoids_traps and page.notes.get("is_forum") else set()
        return dict.fromkeys(views.difference(own), OTHER_VIEW)

    def link_bonuses(self, db: Database, topic: str, key: int, page: Page, verdict: Verdict) -> Mapping[int, float]:
        """Replies seldom name their subject again, so a page that is off the topic hands on most of its own bonus."""
        if not page.notes.get("posts"):
            return {}
        bonus = _SOON
        if not verdict.relevant:
            own = db.evidence.rows(topic, [key]).get(key)
            bonus = _FADING * (_SOON if own.tier else min(own.bonus, _SOON)) if own else 0.0
        return dict.fromkeys(other_pages(page), bonus) if bonus > 0 else {}
