"""Which pages an export holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from functools import cached_property

from focused.export.rows import JudgedPage, Row, best_pages
from focused.records.errors import FocusedError
from focused.search.query import site_name, site_names
from focused.service.moments import parse_moment
from focused.store import Database
from focused.topics.fields import language_code, page_type, split_words


@dataclass(frozen=True)
class Selection:
    """The filters are as the user typed them. A page must pass all, and one value of each is enough."""

    topic: str | None = None
    include_irrelevant: bool = False
    min_score: float | None = None
    site: Sequence[str] = field(default_factory=list)
    language: Sequence[str] = field(default_factory=list)
    page_type: Sequence[str] = field(default_factory=list)
    since: str | None = None
    until: str | None = None
    published_since: str | None = None
    published_until: str | None = None

    def filters(self) -> list[str]:
        """The names of those that were given."""
        return [each.name for each in fields(self)[2:] if getattr(self, each.name) not in (None, [])]

    def pages(self, db: Database) -> Iterator[JudgedPage]:
        """Best first. A mistyped filter is refused at once, even if there is no page to try it on."""
        _ = self._names, self._fetched, self._published
        pages = best_pages(db, self.topic, self.include_irrelevant)
        return (page for page in pages if self.takes(page.facts())) if self.filters() else pages

    def takes(self, row: Row) -> bool:
        sites, languages, page_types = self._names
        is_relevant = self.topic in row["topics"] if self.topic else row["relevant"]
        return (
            (is_relevant or self.include_irrelevant)
            and row["score"] >= (self.min_score or 0)
            and not (sites and sites.isdisjoint(site_names(row["url"])))
            and (not languages or row["language"] in languages)
            and (not page_types or row["page_type"] in page_types)
            and _is_within(row["fetched_at"], self._fetched)
            and _is_within(row["published"], self._published)
        )

    @cached_property
    def _names(self) -> tuple[set[str], set[str], set[str]]:
        try:
            sites, languages, page_types = (
                {read(word) for typed in values for word in split_words(typed)}
                for read, values in (
                    (site_name, self.site),
                    (language_code, self.language),
                    (page_type, self.page_type),
                )
            )
        except ValueError as error:
            raise FocusedError(str(error)) from None
        return sites, languages, page_types

    @cached_property
    def _fetched(self) -> tuple[float, float] | None:
        return _period(self.since, self.until)

    @cached_property
    def _published(self) -> tuple[float, float] | None:
        """A date of publication has no hour, so the day on which the period starts counts whole."""
        if period := _period(self.published_since, self.published_until):
            day = date.fromtimestamp(period[0]).isoformat() if self.published_since else None
            return parse_moment(day) if day else period[0], period[1]
        return None


def _period(since: str | None, until: str | None) -> tuple[float, float] | None:
    if not (since or until):
        return None
    return parse_moment(since) if since else float("-inf"), parse_moment(until, True) if until else float("inf")


def _is_within(when: str | None, period: tuple[float, float] | None) -> bool:
    return not period or (when is not None and period[0] <= datetime.fromisoformat(when).timestamp() < period[1])
