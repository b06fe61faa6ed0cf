"""The hook for sources of requests that come from no link, such as search engines and forms."""

from collections.abc import Sequence

from focused.crawl.options import Options
from focused.crawl.pursuit import Pursuit
from focused.crawl.step import Step
from focused.records.credentials import NO_CREDENTIALS
from focused.records.entry import State
from focused.records.outcome import Outcome
from focused.store import Database
from focused.store.logins import LoginQueries


class RequestSource:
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


def sources_in_use(db: Database, active: Sequence[Pursuit], options: Options) -> list[RequestSource]:
    """One that is not in use is not imported."""
    sources: list[RequestSource] = []
    for pursuit in active:
        if pursuit.topic.engines or db.topics.progress(pursuit.name, "engines"):  # queries may be left in the queue
            from focused.crawl.searching import Searching

            sources.append(Searching(pursuit, options))
    if any(pursuit.topic.logins for pursuit in active) or LoginQueries(db.connection).sites():
        from focused.crawl.login_links import LoginLinks

        sources.append(LoginLinks(active))
    if db.queue.with_reason(State.FAILED, [NO_CREDENTIALS]):
        from focused.crawl.login_repeats import Repeats

        sources.append(Repeats())
    if any(pursuit.topic.media for pursuit in active):
        from focused.crawl.media import MediaSource

        sources.append(MediaSource(active))
    if not options.refresh and (filling := [pursuit for pursuit in active if pursuit.topic.fill_forms]):
        from focused.crawl.forms.source import FormSource

        sources.append(FormSource(filling, options.retry_failed))
    return sources
