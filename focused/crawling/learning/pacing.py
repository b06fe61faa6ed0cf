"""How learning keeps pace with fetching: how many requests may be out, and when to refit and score again."""

from focused.crawling.learning.estimate import estimate
from focused.crawling.learning.review import finish_learning, refit, renew, rescore
from focused.crawling.learning.templates import learn_last_templates, learn_templates
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState

# Every request is chosen without knowing what those still out will say, so few are out while the crawl is young.
_FIRST_WINDOW, _PAGES_A_SLOT, _WIDEST_WINDOW = 8, 25, 256
# Refitting reads every page, so it waits until the crawl has grown by this much: its cost a page stays constant.
_GROWTH, _LEAST_GROWTH = 1.25, 8
# After this many pages, a few more teach the classifier little.
_SETTLED, _SETTLED_GROWTH = 500, 1.6
# Likewise each page pays for scoring this many queued URLs again. The allowance serves a young crawl.
_RESCORES_A_PAGE, _RESCORE_ALLOWANCE = 50, 100_000
_RESCORES_A_STEP = 100_000  # this worker fetches nothing meanwhile


def window_at(pages: int) -> int:
    return min(max(_FIRST_WINDOW, pages // _PAGES_A_SLOT), _WIDEST_WINDOW)


class Pacing:
    def __init__(self) -> None:
        self._rescore_credit: float = _RESCORE_ALLOWANCE

    def after_pages(self, step: Step, new_pages: int) -> None:
        self._rescore_credit += _RESCORES_A_PAGE * new_pages
        learn_templates(step, step.grown_sites)
        for topic in step.topics:
            growth = _GROWTH if topic.fitted_on < _SETTLED else _SETTLED_GROWTH
            is_due = step.pages >= max(topic.fitted_on * growth, topic.fitted_on + _LEAST_GROWTH)
            if topic.is_renewing and step.may_learn(topic):
                renew(step, topic)
                if topic.wants_rescoring and not new_pages:  # for the user's labels
                    self._rescore_credit = max(self._rescore_credit, _RESCORE_ALLOWANCE)
            elif is_due and new_pages and step.may_learn(topic):
                refit(step, topic)
            if topic.wants_rescoring and self._rescore_credit > 0:
                self._rescore_credit -= rescore(step, topic, _RESCORES_A_STEP)

    def end(self, step: Step) -> None:
        learn_last_templates(step)
        for topic in step.topics:
            refit_if_stale(step, topic)
            topic.save_strategy(step.db, step.pages)
            estimate(step, topic)


def refit_if_stale(step: Step, topic: TopicState) -> None:
    if step.pages > topic.fitted_on * 1.05:
        refit(step, topic)
    finish_learning(step, topic)
