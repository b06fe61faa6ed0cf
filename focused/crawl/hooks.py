"""The hook for sources of requests that come from no link, such as search engines and forms."""

from collections.abc import Sequence

from focused.crawl.step import Step
from focused.crawl.topic_state import TopicState
from focused.features.logins.tables import LoginQueries
from focused.records.credentials import NO_CREDENTIALS
from focused.records.entry import State
from focused.records.outcome import Outcome
from focused.store import Database
from focused.topics.options import Options


class CrawlHook:
    """Each call is part of a transaction, and writers take turns: what a source keeps in the store, workers share.

    It adds a request by saving an entry to the queue and giving it a score, as with `step.pin`.
    """

    def begin(self, step: Step, is_joining: bool) -> None:
        """The seeds are queued, and the classifiers fitted."""

    def preview(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        """These are about to be recorded. A source may amend those that it asked for."""

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        """These were just recorded, whoever asked for them."""

    def when_idle(self, step: Step) -> None:
        """No worker has anything to fetch. The crawl ends unless a source adds a request now."""


def sources_in_use(db: Database, active: Sequence[TopicState], options: Options) -> list[CrawlHook]:
    """One that is not in use is not imported."""
    sources: list[CrawlHook] = []
    for topic in active:
        if topic.definition.engines or db.topics.progress(topic.name, "engines"):  # queries may be left in the queue
            from focused.features.engines.crawl_hook import Searching

            sources.append(Searching(topic, options))
    if any(topic.definition.logins for topic in active) or LoginQueries(db.connection).sites():
        from focused.features.logins.crawl_hook import LoginLinks

        sources.append(LoginLinks(active))
    if db.queue.with_reason(State.FAILED, [NO_CREDENTIALS]):
        from focused.features.logins.repeats import Repeats

        sources.append(Repeats())
    if any(topic.definition.media for topic in active):
        from focused.features.media.crawl_hook import MediaSource

        sources.append(MediaSource(active))
    if not options.refresh and (filling := [topic for topic in active if topic.definition.fill_forms]):
        from focused.features.forms.crawl_hook import FormSource

        sources.append(FormSource(filling, options.retry_failed))
    return sources
