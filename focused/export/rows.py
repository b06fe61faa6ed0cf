"""A store's pages as rows."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import Any

from focused.export.chunks import chunks
from focused.export.commonmark import markdown
from focused.language.summary import keywords, summary
from focused.records.page import Page, Verdict
from focused.store import Database
from focused.store.pages import StoredPage

Row = dict[str, Any]
# `list` is a list of strings, and `object` anything else, which a typed format holds as JSON.
PAGE_FIELDS: dict[str, type] = {
    "url": str,
    "title": str,
    "text": str,
    "score": float,
    "relevant": bool,
    "topics": list,
    "summary": str,
    "keywords": list,
    "language": str,
    "author": str,
    "published": str,
    "fetched_at": str,
    "truncated": bool,
    "page_type": str,
    "markdown": str,
    "hash": str,
}
CHUNK_FIELDS: dict[str, type] = {
    "url": str,
    "title": str,
    "headings": list,
    "index": int,
    "markdown": str,
    "hash": str,
    "score": float,
    "language": str,
    "published": str,
}
BATCH = 100


@dataclass(frozen=True)
class JudgedPage:
    stored: StoredPage
    verdicts: dict[str, Verdict]  # by topic

    @cached_property
    def page(self) -> Page:
        return self.stored.page()

    def facts(self) -> Row:
        """The fields that cost nothing to work out. With several topics, a page has its highest score."""
        topics = [name for name, verdict in self.verdicts.items() if verdict.relevant]
        score = max((verdict.score for verdict in self.verdicts.values()), default=0.0)
        judged = {"score": round(score, 4), "relevant": bool(topics), "topics": topics}
        return judged | _own_facts(self.page) | {"fetched_at": timestamp(self.stored.fetched_at)}

    def row(self) -> Row:
        row = self.facts() | page_fields(self.page)
        return {name: row[name] for name in PAGE_FIELDS}

    def chunk_rows(self, size: int) -> list[Row]:
        facts = self.facts()
        rows = (
            facts | {"headings": headings, "index": index, "markdown": written, "hash": hash_of(written)}
            for index, (headings, written) in enumerate(chunks(self.page.content, size))
        )
        return [{name: row[name] for name in CHUNK_FIELDS} for row in rows]


def page_fields(page: Page) -> Row:
    """All that a row says of the page itself."""
    written = markdown(page.content)
    return _own_facts(page) | {
        "text": page.text,
        "markdown": written,
        "hash": hash_of(written),
        "summary": summary(page.text, page.description),
        "keywords": keywords(page.title, page.text),
    }


def _own_facts(page: Page) -> Row:
    return {
        name: getattr(page, name)
        for name in ("url", "title", "page_type", "language", "author", "published", "truncated")
    }


def hash_of(written: str) -> str:
    return sha256(written.encode(errors="replace")).hexdigest()


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def is_private(db: Database) -> bool:
    """Whether what is made from the store may hold what only a site's members can see."""
    return bool(db.private_sites.sites())


def judged_pages(db: Database, topics: Sequence[str], keys: Sequence[int]) -> Iterator[JudgedPage]:
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        pages, verdicts = db.pages.get_many(batch), {name: db.verdicts.get(name, batch) for name in topics}
        for key in filter(pages.__contains__, batch):
            own = {name: by_key[key] for name, by_key in verdicts.items() if key in by_key}
            yield JudgedPage(pages[key], own)


def best_pages(db: Database, topic: str | None = None, include_irrelevant: bool = False) -> Iterator[JudgedPage]:
    topics = db.topics.names(topic)
    return judged_pages(db, topics, db.verdicts.best(topics, relevant_only=not include_irrelevant))


def item_rows(db: Database) -> Iterator[Row]:
    """What per-site spiders made."""
    return (json.loads(item.fields) for item in db.items.all())


def item_fields(db: Database) -> dict[str, type]:
    return field_types(item_rows(db))


def field_types(rows: Iterable[Row]) -> dict[str, type]:
    """Every field of the rows, with the one type that holds all its values."""
    seen: dict[str, set[type]] = {}
    for row in rows:
        for name, value in row.items():
            seen.setdefault(name, set()).update(() if value is None else (_type(value),))
    return {name: _common_type(kinds) for name, kinds in seen.items()}


def _common_type(kinds: set[type]) -> type:
    if len(kinds) > 1:
        return float if kinds == {int, float} else object
    return kinds.pop() if kinds else str


def _type(value: Any) -> type:
    if isinstance(value, list):
        return list if all(isinstance(each, str) for each in value) else object
    if isinstance(value, int) and abs(value) > 2**53:
        return object
    return next((kind for kind in (bool, int, float, str) if isinstance(value, kind)), object)
