"""Reading the stored bodies again: after a migration, for other selectors, or with a newer reader."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

from focused.crawling.commit.parts import join_parts
from focused.crawling.learning.templates import build_templates
from focused.language.summary import language
from focused.pages.fingerprints import title_key
from focused.pages.parse import parse_safely, reading_of
from focused.records.errors import FocusedError
from focused.records.page import Page, Selectors
from focused.store import Database
from focused.store.readings import Version

logger = logging.getLogger(__name__)

_BATCH = 100


def read_again(transaction: Callable[[], AbstractContextManager[Database]], selectors: Selectors) -> None:
    """A batch a transaction. If it is broken off, the next call passes over what is done."""
    reading, after = reading_of(selectors), 0
    while True:
        with transaction() as db:
            if db.readings.reading() == reading:
                return
            before = after
            for version in db.readings.stored_versions(after, _BATCH):
                if not after:
                    logger.warning("Reading the stored pages again, from their bodies")
                if version.page.reading != reading and (page := _read(version, selectors)):
                    db.readings.rewrite(version.sequence, page, title_key(page.title))
                after = version.sequence
            if after == before:
                db.readings.set_reading(reading)
                build_templates(db)
                for batch in db.pages.batches():
                    join_parts(db, (stored.page() for stored in batch))
                db.readings.revise()
                db.topics.forget_reviews()


def _read(version: Version, selectors: Selectors) -> Page | None:
    """What a spider or a feature made of the page stays: which links it has, its marks and whether it is listed."""
    old = version.page
    if version.download is None:  # format 1 did not store the language
        return None if old.language else replace(old, language=language(old.text))
    try:
        new = parse_safely(version.download, selectors, version.fetched_at)
    except FocusedError:
        raise
    except Exception:  # a page that cannot be read now keeps what it has
        return None
    placed = {link.key: link for link in new.links}
    links = [placed.get(link.key) or link._replace(block=-1, box=0, entry=-1) for link in old.links]
    return replace(new, links=links, added=old.added, marks=old.marks, noindex=old.noindex)
