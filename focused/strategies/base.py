"""What every link strategy offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from focused.records.evidence import Evidence, Layout
from focused.records.terms import Arrays, Floats
from focused.strategies.batches import Candidates, Links, Visit
from focused.strategies.view import CrawlView


class Strategy(ABC):
    """For each batch of pages the crawl calls `learn`, then `observe`, merges the evidence, and calls `score`.

    The constructor takes the strategy's options and nothing else. What is learned goes in `state`.
    """

    layout = Layout()
    # Raise it when the evidence or the state changes its meaning: stores then derive both again.
    version = 1
    # Whether a score of 0.2 is worth half of 0.4. If so, the crawl may wait for a resting host's better link.
    scores_are_proportional = False
    # Whether a page's links may go ahead of those that wait. If so, all workers share one limit on requests out.
    links_overtake = True
    # Set it in `learn` to have the topic's search engines asked, and so many results of each reply fetched first.
    search_results_wanted = 0

    def __init__(self) -> None:  # noqa: B027
        pass

    @abstractmethod
    def observe(self, links: Links, crawl: CrawlView) -> Evidence:
        """What these links say about their targets: one row for each link."""

    @abstractmethod
    def score(self, candidates: Candidates, crawl: CrawlView) -> Floats:
        """One finite number for each URL. The highest is fetched first, and a negative one not at all."""

    def look_back(self, links: Links, scores: Floats) -> Evidence | None:
        """What the visits revealed, given each link's new score: a row for each visit, added to its own evidence."""
        return None

    def learn(self, visits: Sequence[Visit], crawl: CrawlView) -> bool:
        """Take in pages that were just judged. Return True to have the whole queue scored again."""
        return False

    def relearn(self, crawl: CrawlView) -> bool:
        """The user has changed the verdicts of past pages. Return True to have the whole queue scored again."""
        return False

    def explain(self, candidate: Candidates, crawl: CrawlView) -> list[tuple[str, float]]:
        """What is behind one URL's score, as names with numbers."""
        return [(name, float(candidate.evidence[name][0])) for name in self.layout.names]

    def pages_left(self, queued: Candidates, share: float, found: int) -> float | None:
        """Beside those found, how many relevant pages are left, by this share of the queue. None if it cannot tell."""
        return None

    def state(self) -> Arrays:
        return {}

    def restore(self, state: Arrays) -> None:  # noqa: B027
        """Take up what `state` returned in an earlier run."""
