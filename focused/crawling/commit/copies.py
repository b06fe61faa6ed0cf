"""Finding the stored page that a new one repeats."""

from dataclasses import dataclass

import numpy as np

from focused.pages.fingerprints import likeness, say_different_things, title_key
from focused.pages.html.pagers import first_parts
from focused.records.entry import Entry
from focused.records.page import Analysis, Page
from focused.records.terms import Terms
from focused.records.urls import fingerprint
from focused.store import Database

_CANDIDATES = 8
_LEAST_WORDS = 25
_SAME_WORDS = 0.5  # a quick test, before the slow one
_NEAR_COPY = 0.9
# A canonical link lowers the bar without removing it: many sites point every page at their home page.
_DECLARED_COPY = 0.6


@dataclass(frozen=True, slots=True)
class Original:
    key: int
    gives_way: bool  # it names the new page as canonical, so it becomes the copy


def find_original(db: Database, entry: Entry, analysis: Analysis) -> Original | None:
    """A copy has the same title, the same prices and nearly the same text. A template alone makes no copy."""
    return _find(db, entry.key, entry.host, analysis.page, analysis.terms)


def review_copy(db: Database, key: int, page: Page, terms: Terms) -> None:
    """For a stored page whose content is another than was thought."""
    stored = db.pages.get_many([key])[key]
    if stored.copy_of is not None:
        if stored.copy_of in map(fingerprint, first_parts(page.url)):
            return
        original = db.pages.get_many([stored.copy_of])[stored.copy_of]
        if likeness(page, original.page(), _LEAST_WORDS) < _DECLARED_COPY and page.text != original.page().text:
            db.pages.make_original(key)
    elif stored.is_listed and (found := _find(db, key, stored.host, page, terms)):
        is_first = found.gives_way or stored.number < db.pages.numbers([found.key])[found.key]
        db.pages.make_copy(*((found.key, key) if is_first else (key, found.key)))


def _find(db: Database, own_key: int, host: str, page: Page, own_terms: Terms) -> Original | None:
    keys = [key for key in db.pages.namesakes(title_key(page.title), len(page.text), _CANDIDATES) if key != own_key]
    terms = db.pages.terms(keys) if keys else {}
    keys = [key for key in keys if _shared_words(terms[key], own_terms) >= _SAME_WORDS]
    for key in keys[:2]:
        stored = db.pages.get_many([key])[key]
        other = stored.page()
        is_renamed = other.title != page.title or (other.boxes and other.window_title != page.window_title)
        if stored.host == host and (is_renamed or say_different_things(page, other)):
            continue
        is_declared = (page.canonical or page.url) == (other.canonical or other.url)
        if likeness(page, other, _LEAST_WORDS) >= (_DECLARED_COPY if is_declared else _NEAR_COPY):
            return Original(key, gives_way=other.canonical == page.url)
    return None


def _shared_words(first: Terms, second: Terms) -> float:
    common = len(np.intersect1d(first.ids, second.ids, assume_unique=True))
    total = len(first.ids) + len(second.ids) - common
    return common / total if total else 1.0
