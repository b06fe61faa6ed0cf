"""Spaces of URLs without end: repeating paths, calendars, session ids and facets.

A trap has no end only because its own pages lead further in. So only their links are refused, and only once they
have stopped bringing anything new. A link to the same URL from any other page is followed, last.
"""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field

from focused.frontier.novelty import Seen
from focused.pages.hooks import page_hooks
from focused.records.page import Analysis
from focused.records.reason import Reason
from focused.records.reasons import MANY_PARAMETERS, NOTHING_NEW, REPEATING_PATH
from focused.records.urls import origin_of

_MAX_SEGMENTS, _MAX_PARAMETERS, _MAX_REPEATS = 24, 24, 3
_REPEATED_RUN = re.compile(r"((?:/[^/]+){2,4})\1\1(?:/|$)")
_DATE = re.compile(
    r"(?<!\d)[12]\d{3}[-/_.](?:0?[1-9]|1[0-2])(?!\d)|(?:year|month|week|day|date)[=/]-?\d|calendar", re.I
)
_TOKEN = re.compile(r"(?<![0-9a-z])(?=[a-z]*\d)[0-9a-z]{16,}", re.I)
_NUMBER = re.compile(r"-?\d+")
_PATTERNS_WATCHED = 1000
_FACET_COMBINATIONS = 6


def _odd_shape(url: str) -> tuple[Reason, int] | None:
    """What is odd about a URL, and how many parts the odd half of it has."""
    path, _, query = url.partition("?")
    if path.count("/") > 5:
        segments = path.split("/")[3:]
        words = Counter(segment for segment in segments if not segment.isdigit())
        if len(segments) > _MAX_SEGMENTS or max(words.values(), default=0) > _MAX_REPEATS or _REPEATED_RUN.search(path):
            return REPEATING_PATH, len(path.rstrip("/").split("/"))
    if query.count("&") >= _MAX_REPEATS:
        pairs = Counter(query.split("&"))
        if pairs.total() > _MAX_PARAMETERS or max(pairs.values()) > _MAX_REPEATS:
            return MANY_PARAMETERS, pairs.total()
    return None


def pattern_of(url: str) -> str:
    """The URL without its numbers, tokens and query."""
    for hook in page_hooks():
        if series := hook.series_of(url):
            return f"{series} #"
    scheme, _, authority, rest = url.split("/", 3)
    path, mark, _ = rest.partition("?")
    return f"{scheme}//{authority}/{_NUMBER.sub('#', _TOKEN.sub('#', path))}{mark}"


def _with_names(url: str) -> str:
    """The pattern, with the names of the URL's parameters."""
    return (
        pattern_of(url) + "&".join(sorted({pair.partition("=")[0] for pair in url.partition("?")[2].split("&")})) + " "
    )


def _looks_generated(url: str) -> bool:
    rest = url.split("/", 3)[3]
    return "&" in rest or bool(_DATE.search(rest) or _TOKEN.search(rest))


@dataclass(slots=True)
class _Watch:
    seen: Seen = field(default_factory=Seen)
    stale: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Finding:
    """What one page showed."""

    is_stale: bool = False
    closes: frozenset[str] = frozenset()
    opens: frozenset[str] = frozenset()


class Traps:
    """Closes a pattern when its pages keep bringing nothing new, however relevant they look. News opens it again."""

    def __init__(self, limit: int, closed: Iterable[str] = ()) -> None:
        self.limit = limit
        self.closed = set(closed)
        self._watches: OrderedDict[str, _Watch] = OrderedDict()

    def is_closed(self, url: str) -> bool:
        return bool(self.limit and self.closed) and not self.closed.isdisjoint((pattern_of(url), _with_names(url)))

    def is_suspect(self, url: str) -> bool:
        """Whether it goes last."""
        return self.is_closed(url) or bool(self.limit and _odd_shape(url))

    def refusal(self, url: str, source: str, is_stale: bool = False) -> Reason | None:
        """Why a link from the page at `source` is not followed. `is_stale`: that page brought nothing new."""
        if self.limit and (shape := _odd_shape(url)):
            before = _odd_shape(source)
            if is_stale or (before and before[0] == shape[0] and before[1] < shape[1]):
                return shape[0]
        return NOTHING_NEW if self.is_closed(url) and (is_stale or self.is_closed(source)) else None

    def observe(self, url: str, analysis: Analysis, is_copy: bool) -> Finding:
        shape = _odd_shape(url)
        pattern = f"{origin_of(url)} {shape[0]}" if shape else pattern_of(url)
        is_generated, is_closed = bool(shape) or _looks_generated(url), self.is_closed(url)
        if not self.limit or not (is_generated or is_copy or is_closed or pattern in self._watches):
            return Finding()
        is_first = pattern not in self._watches
        watch = self._watches.setdefault(pattern, _Watch())
        self._watches.move_to_end(pattern)
        if len(self._watches) > _PATTERNS_WATCHED:
            self._watches.popitem(last=False)
        # Page after page of replies may say nothing but thanks.
        is_stale = is_copy or (
            is_generated and analysis.page.page_type != "thread" and not watch.seen.add(url, analysis)
        )
        if not is_stale:
            watch.stale = []
            # After a restart, any page is new to the watch.
            opens = frozenset() if is_first else frozenset(self.closed & {pattern_of(url), _with_names(url)})
            self.closed -= opens
            return Finding(opens=opens)
        if not is_closed:
            watch.stale.append(_with_names(url))
        if len(watch.stale) < self.limit:
            return Finding(is_stale)
        # One script may serve a whole site, so only facets, which mix their parameters freely, close all of it.
        closes, watch.stale = frozenset(watch.stale), []
        closes = frozenset([pattern_of(url)]) if len(closes) >= _FACET_COMBINATIONS else closes
        self.closed |= closes
        return Finding(is_stale, closes)
