"""A store's pages as rows."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from focused.pages.readable import read
from focused.store import Database

Row = dict[str, Any]
PAGE_FIELDS = ("url", "title", "text", "score", "relevant", "topics", "published", "fetched_at")
_BATCH = 100


def page_rows(db: Database, topic: str | None = None, include_irrelevant: bool = False) -> Iterator[Row]:
    """Best first. With several topics, a page has its highest score."""
    topics = db.topics.names(topic)
    keys = db.verdicts.best(topics, relevant_only=not include_irrelevant)
    for start in range(0, len(keys), _BATCH):
        batch = keys[start : start + _BATCH]
        pages, verdicts = db.pages.get_many(batch), {name: db.verdicts.get(name, batch) for name in topics}
        for key in batch:
            stored, own = pages[key], {name: by_key[key] for name, by_key in verdicts.items() if key in by_key}
            readable = read(stored.page(), stored.download())
            yield {
                "url": stored.url,
                "title": stored.title,
                "text": readable.text,
                "score": round(max(verdict.score for verdict in own.values()), 4),
                "relevant": any(verdict.relevant for verdict in own.values()),
                "topics": [name for name, verdict in own.items() if verdict.relevant],
                "published": readable.published,
                "fetched_at": datetime.fromtimestamp(stored.fetched_at, UTC).isoformat(timespec="seconds"),
            }


def item_rows(db: Database) -> Iterator[Row]:
    """What per-site spiders made."""
    return (json.loads(item.fields) for item in db.items.all())


def item_fields(db: Database) -> list[str]:
    return list(dict.fromkeys(name for row in item_rows(db) for name in row))
