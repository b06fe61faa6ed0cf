"""The pages on which new pages of a topic are expected: seeds, pinned pages and productive lists."""

from collections.abc import Iterator, Sequence

from focused.records.page import Page
from focused.records.urls import fingerprint
from focused.store import Database
from focused.strategies.learning.places import is_back_number
from focused.topics.topic import Topic

_BATCH, _MOST_STEPS = 200, 50
_MOSTLY_LINKS, _SHORT = 0.3, 300  # the share of a list's text, and the characters of a page that says little else


def pinned_keys(db: Database, topics: Sequence[Topic]) -> set[int]:
    return {db.queue.destination(fingerprint(url)) for topic in topics for url in topic.pinned}


def watched_keys(db: Database, topics: Sequence[Topic]) -> set[int]:
    """A list is productive if it was the first to name a relevant page, or is itself on the topic."""
    names = [topic.name for topic in topics]
    parents = _first_pages(db, db.watching.parents_of_relevant(names))
    # Judge._verdict scores a list so.
    near = {key for topic in topics for key in db.watching.near_misses(topic.name, topic.threshold**2 / 2)}
    on_topic = {key for key, terms in db.pages.terms(near).items() if terms.page_type == "list"}
    lists = {key for key, page in _pages(db, parents) if _is_listlike(page)} | _first_pages(db, on_topic)
    with_news = db.watching.parents_of_relevant(names, only_news=True)
    with_news -= {key for key, page in _pages(db, with_news) if not _is_listlike(page)}
    return db.watching.starts() | pinned_keys(db, topics) | lists | with_news


def _first_pages(db: Database, keys: set[int]) -> set[int]:
    """New entries come on a list's first page, and never in the archive of a past month."""
    found: set[int] = set()
    for _ in range(_MOST_STEPS):
        entries = db.queue.entries(keys).values()
        found |= {entry.key for entry in entries if not is_back_number(entry.url)}
        keys = {entry.parent for entry in entries if entry.key not in found and entry.parent is not None}
    return found


def _pages(db: Database, keys: set[int]) -> Iterator[tuple[int, Page]]:
    ordered = sorted(keys)
    for start in range(0, len(ordered), _BATCH):
        yield from ((key, stored.page()) for key, stored in db.pages.get_many(ordered[start : start + _BATCH]).items())


def _is_listlike(page: Page) -> bool:
    linked = sum(block.linked for block in page.content)
    return page.page_type == "list" or len(page.text) < _SHORT or linked >= _MOSTLY_LINKS * len(page.text)
