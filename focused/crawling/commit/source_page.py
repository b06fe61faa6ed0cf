"""A page whose links are to be followed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from focused.crawling.topic_state import TopicState
from focused.records.entry import Entry
from focused.records.outcome import OwnRequest
from focused.records.page import Analysis, Verdict
from focused.records.priority import Tier


@dataclass(slots=True)
class SourcePage:
    """A judged page, with what is to be followed from it."""

    entry: Entry
    analysis: Analysis
    verdicts: dict[str, Verdict]
    number: int
    follow_links: bool = True
    requests: Sequence[OwnRequest] = field(default_factory=list)
    is_first_visit: bool = True
    counted: frozenset[int] = frozenset()  # targets that an earlier version of the page already spoke for
    tier: Tier = Tier.LINK  # for the URLs that it is the first to link to
    is_stale: bool = False  # it brought nothing that pages like it had not

    def lead(self, topic: TopicState) -> Verdict:
        """The verdict that its links go by."""
        return topic.judge.as_lead(self.entry.key, self.verdicts[topic.name], self.analysis.terms)
