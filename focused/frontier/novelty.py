"""Whether a page says anything that others with the same pattern of URL have not said."""

import re
from collections.abc import Iterator
from urllib.parse import unquote_plus
from zlib import crc32

import numpy as np

from focused.pages.fingerprints import tokens_of, without_dates
from focused.records.page import Analysis
from focused.records.terms import TermIds

# A pattern that has shown this many different words is a real collection.
_RICH_VOCABULARY = 20_000
_RUNS_KEPT, _CHARACTERS_READ = 20_000, 20_000
_RUN = 4
_NEW_FIGURES = 3  # fewer may be counters
_NEW_RUNS, _NEW_SHARE = 10, 0.25
_WEEKS, _PAGER_WIDTH = 53, 10
_NUMBER = re.compile(r"\d{1,18}")


class Seen:
    """The words of some pages, and their runs of words and figures."""

    def __init__(self) -> None:
        self._words: TermIds = np.empty(0, np.uint32)
        self._runs: TermIds = np.empty(0, np.uint32)
        self._first: tuple[str, str] | None = None  # a URL and its text

    def add(self, url: str, analysis: Analysis) -> bool:
        """Return whether the page has a new word, new figures, or new sentences of old words."""
        if (known := len(self._words)) >= _RICH_VOCABULARY:
            return True
        self._words = np.unique(np.concatenate([self._words, analysis.terms.ids, analysis.link_terms.ids]))
        text = analysis.page.text[:_CHARACTERS_READ]
        if len(self._words) > known:
            # Most patterns, such as that of a dated post, never have a second page. So the first's runs can wait.
            self._first = self._first if known else (url, text)
            return True
        if self._first:
            self._add_runs(*self._first)
            self._first = None
        return self._add_runs(url, text)

    def _add_runs(self, url: str, text: str) -> bool:
        runs = dict(_runs(url, text))
        ids = np.fromiter(runs, np.uint32, len(runs))
        new = ids[~np.isin(ids, self._runs)]
        self._runs = np.concatenate([self._runs, new])[-_RUNS_KEPT:]
        figures = sum(runs[each] for each in new.tolist())
        return figures >= _NEW_FIGURES or len(new) >= max(_NEW_RUNS, _NEW_SHARE * len(runs))


def _runs(url: str, text: str) -> Iterator[tuple[int, bool]]:
    """Each run within a line, and whether it ends in a figure. What a script can make from the URL is left out."""
    address = unquote_plus(url.split("/", 3)[3])
    given, numbers = set(tokens_of(address)), [int(each) for each in _NUMBER.findall(address)]
    given |= {str(number + step) for number in numbers for step in ((-1, 0, 1) if number > _WEEKS else (0,))}
    placed = [(at, token) for at, line in enumerate(without_dates(text).splitlines()) for token in tokens_of(line)]
    placed = [pair for pair in _without_counting(placed, numbers) if pair[1] not in given]
    run: list[str] = []
    last_line = -1
    for line, token in _without_counting(placed, numbers):  # again, for the weeks between a month's days
        run, last_line = [*run[1 - _RUN :], token] if line == last_line else [token], line
        yield crc32(" ".join(run).encode()), token[0].isdigit()


def _without_counting(placed: list[tuple[int, str]], numbers: list[int]) -> list[tuple[int, str]]:
    """A month's days, and a pager, count up by one."""
    figures = [(at, int(token)) for at, (_, token) in enumerate(placed) if _NUMBER.fullmatch(token)]
    dropped = set()
    for (at, value), (next_at, following) in zip(figures, figures[1:], strict=False):  # noqa: RUF007
        if following == value + 1 and (value < _WEEKS or any(abs(value - each) <= _PAGER_WIDTH for each in numbers)):
            dropped |= {at, next_at}
    return [pair for at, pair in enumerate(placed) if at not in dropped]
