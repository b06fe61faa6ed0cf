"""Keeping to a relevant thread until its last page."""

from focused.crawl.step import Step
from focused.crawl.topic_state import TopicState
from focused.features.forums.addresses import other_pages
from focused.records.page import Page, Verdict

_SOON = 1.0  # as a bonus: ahead of any link that a strategy scores from 0 to 1
_FADING = 0.9


def thread_bonuses(step: Step, topic: TopicState, key: int, page: Page, verdict: Verdict) -> dict[int, float]:
    """For the other pages of a relevant thread.

    Replies seldom name their subject again, so a page that is off the topic hands on most of its own bonus.
    """
    bonus = _SOON
    if not verdict.relevant:
        own = step.db.evidence.rows(topic.name, [key]).get(key)
        bonus = _FADING * min(own.bonus, _SOON) if own else 0.0
    return dict.fromkeys(other_pages(page), bonus) if bonus > 0 else {}
