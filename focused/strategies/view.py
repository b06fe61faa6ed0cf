"""The crawl as a strategy sees it."""

from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np

from focused.classifiers.base import Classifier
from focused.records.page import Page, Verdict
from focused.records.terms import Ints, Terms
from focused.strategies.batches import Candidates
from focused.topics.topic import Topic


class CrawlView(Protocol):
    """Read-only, and valid during one call. The methods read the store: give them batches."""

    @property
    def topic(self) -> Topic: ...

    @property
    def classifier(self) -> Classifier: ...

    @property
    def random(self) -> np.random.Generator:
        """The only source of chance, so that a replay can be repeated."""

    @property
    def fetched(self) -> int:
        """How many pages there are so far."""

    def verdicts(self, keys: Iterable[int]) -> dict[int, Verdict]:
        """The latest verdicts of those that are fetched."""

    def terms(self, keys: Iterable[int]) -> dict[int, Terms]: ...

    def pages(self, keys: Iterable[int]) -> dict[int, Page]: ...

    def graph(self) -> Iterator[tuple[int, Ints]]:
        """Every fetched page's key, with the keys that it links to."""

    def history(self, limit: int) -> tuple[Candidates, list[Verdict]]:
        """The pages fetched last, oldest first: what was known of each before its fetch, and its latest verdict."""
