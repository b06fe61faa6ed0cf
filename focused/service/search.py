"""A search from end to end: match in the index, rank with what the store says now, and cut snippets."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple, cast

import numpy as np
import tantivy

from focused.search.index import Index, Progress
from focused.search.matching import matching
from focused.search.query import ParsedQuery, parse_query, site_name
from focused.search.ranking import Weights, authorities
from focused.search.snippets import Span, highlights, snippet
from focused.search.tokens import pieces
from focused.service.moments import parse_moment
from focused.store import Database, Store
from focused.store.links import LinkQueries
from focused.store.pages import StoredPage
from focused.store.verdicts import RankingFacts

# Only the best matches are blended. The number is fixed, so that paging never repeats or skips a result.
_BLENDED = 100


@dataclass(frozen=True, slots=True)
class Filters:
    """As the user typed them."""

    topic: str | None = None
    site: str | None = None
    since: str | None = None
    until: str | None = None
    zone: tzinfo | None = None  # of the days; by default this machine's
    judge: str | None = None  # the topic whose verdicts are shown; by default the best of any


@dataclass(frozen=True, slots=True)
class SearchHit:
    url: str
    title: str
    snippet: str
    score: float
    highlights: list[Span]  # in the snippet, counted in characters
    title_highlights: list[Span]
    topic_score: float
    relevant: bool
    fetched_at: str
    truncated: bool


@dataclass(frozen=True, slots=True)
class SearchResults:
    hits: list[SearchHit]
    keys: list[int]  # of the hits' pages
    has_more: bool
    has_every_word: bool  # False when no page had them all, and these have some
    count: int = 0  # exact up to `count_to`; above that there may be more


class _Match(NamedTuple):
    key: int
    score: float
    facts: RankingFacts


class PageSearch:
    def __init__(self, store: Store, progress: Progress | None = None) -> None:
        self.store = store
        self.index = Index(store, progress)
        self.weights = Weights()

    def search(
        self, text: str, filters: Filters | None = None, limit: int = 10, offset: int = 0, count_to: int = 0
    ) -> SearchResults:
        query, filters = parse_query(text), filters or Filters()
        if filters.site:
            query.sites = [site_name(filters.site)]
        since = parse_moment(filters.since, zone=filters.zone) if filters.since else None
        until = parse_moment(filters.until, True, filters.zone) if filters.until else None
        is_browsing = not text.strip() and any((filters.topic, filters.since, filters.until))
        if not (query.required or query.sites or is_browsing):
            return SearchResults([], [], False, True)
        searcher, needed = self.index.searcher(), max(offset + limit + 1, _BLENDED, count_to + 1)
        with self.store.read() as db:
            matches = _matches(db, searcher, matching(query, since, until), filters, needed)
            is_widened = not matches and len(query.required) > 1
            if is_widened:
                matches = _matches(db, searcher, matching(query, since, until, False), filters, needed)
            matches[:_BLENDED] = self._blended(db, query, matches[:_BLENDED])
            shown = matches[offset : offset + limit]
            pages = db.pages.get_many(match.key for match in shown)
        hits = [_hit(match, pages[match.key], query) for match in shown]
        return SearchResults(
            hits, [match.key for match in shown], len(matches) > offset + limit, not (is_widened and hits), len(matches)
        )

    def _blended(self, db: Database, query: ParsedQuery, matches: list[_Match]) -> list[_Match]:
        keys, authority = [match.key for match in matches], np.zeros(len(matches))
        if self.weights.salsa and len(keys) > 1:
            authority = authorities(keys, db.of(LinkQueries).targets(keys))
        wording = "".join(pieces(query.wording))
        scores = self.weights.blend(
            np.array([match.score for match in matches]),
            np.array([match.facts.score for match in matches]),
            authority,
            np.array([bool(wording) and "".join(pieces(match.facts.title)) == wording for match in matches], float),
        )
        return [matches[at]._replace(score=float(scores[at])) for at in np.argsort(-scores, kind="stable")]


def highlighter(query: str) -> Callable[[str], list[Span]]:
    """It finds the query's words in any text."""
    phrases = parse_query(query).wanted
    return lambda text: highlights(text, phrases) if phrases and text else []


def _top(searcher: tantivy.Searcher, query: tantivy.Query, limit: int) -> dict[int, float]:
    hits = searcher.search(query, limit, count=False).hits
    keys = cast(list[int], searcher.fast_field_values("key", [address for _, address in hits]))
    return {key: score for key, (score, _) in zip(keys, hits, strict=True)}


def _matches(
    db: Database, searcher: tantivy.Searcher, query: tantivy.Query, filters: Filters, needed: int
) -> list[_Match]:
    """Best first. Verdicts change as the model learns, so they are not in the index: it is asked until enough pass."""
    topics, limit = db.topics.names(filters.topic or filters.judge), needed
    while True:
        found = _top(searcher, query, limit)
        facts = db.verdicts.for_ranking(found, topics)
        passed = {key: each for key, each in facts.items() if each.relevant or filters.topic is None}
        kept = [_Match(key, found[key], passed[key]) for key in found if key in passed]
        kept = [match for match in kept if match.facts.copy_of not in passed]
        if len(kept) >= needed or len(found) < limit:
            return kept
        limit *= 4


def _hit(match: _Match, stored: StoredPage, query: ParsedQuery) -> SearchHit:
    page = stored.page()
    passage, spans = snippet(page.text.removeprefix(f"{stored.title}\n"), query.wanted)
    return SearchHit(
        url=stored.url,
        title=stored.title,
        snippet=passage,
        score=round(match.score, 4),
        highlights=spans,
        title_highlights=highlights(stored.title, query.wanted),
        topic_score=round(match.facts.score, 4),
        relevant=match.facts.relevant,
        fetched_at=datetime.fromtimestamp(stored.fetched_at, UTC).isoformat(timespec="seconds"),
        truncated=page.truncated,
    )
