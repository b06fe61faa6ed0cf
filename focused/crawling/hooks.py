"""How a feature takes part in a crawl."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.frontier.addresses import AddressGuard
from focused.frontier.admission import LinkHook
from focused.records.entry import Entry
from focused.records.feature import parts
from focused.records.outcome import Outcome
from focused.records.reason import Reason
from focused.store import Database
from focused.topics.options import Options


@dataclass(frozen=True)
class RunContext:
    topics: Sequence[TopicState]  # all of the store's
    active: Sequence[TopicState]  # those that the run is for
    options: Options = field(default_factory=lambda: Options.model_validate({}))
    guard: AddressGuard = field(default_factory=AddressGuard)
    spider: str = ""


class CrawlHook(LinkHook):
    """A call that has a step is part of a transaction, so what a hook keeps in the store, workers share.

    It adds requests with `step.enqueue`.
    """

    @classmethod
    def for_run(cls, db: Database, run: RunContext) -> Sequence["CrawlHook"]:
        """None, if the run does not use the feature."""
        return [cls()]

    @property
    def writes_alone(self) -> bool:
        """What it makes of outcomes may concern any host, so the workers of such a crawl take turns."""
        return type(self).preview is not CrawlHook.preview or type(self).hear is not CrawlHook.hear

    def prepare(self, step: Step) -> None:
        """A run starts, and has done nothing yet."""

    def begin(self, step: Step, is_joining: bool) -> None:
        """The seeds are queued, and the classifiers fitted. A worker that joins a running crawl comes here too."""

    def refusal(self, entry: Entry) -> Reason | None:
        """Why a queued request is skipped after all. Memory only."""
        return None

    def preview(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        """These are about to be recorded. A hook may amend those that it asked for."""

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        """These were just recorded, whoever asked for them."""

    def why_no_page(self, first_failure: Outcome | None) -> str | None:
        """The message for a crawl that ends without any page, if this feature knows the cause."""
        return None


class RequestSource(CrawlHook):
    """A hook that can keep a crawl going."""

    finds_pages = True  # that no link leads to, so the estimate of what is left knows nothing of them

    def when_idle(self, step: Step) -> None:
        """No worker has anything to fetch. The crawl ends unless a source adds a request now."""


def hooks_for(db: Database, run: RunContext) -> list[CrawlHook]:
    return [hook for kind in parts("crawl_hook") for hook in kind.for_run(db, run)]
