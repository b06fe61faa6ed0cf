"""An article on several pages becomes one. The first part holds it all, and the others count as its copies."""

import re
from collections.abc import Iterable
from dataclasses import replace

from focused.pages.fingerprints import title_key
from focused.pages.html.pagers import first_parts
from focused.records.page import Page
from focused.records.urls import fingerprint
from focused.store import Database
from focused.store.pages import StoredPage

_MOST_PARTS = 100
_NOT_LETTERS = re.compile(r"[\W\d]+")


def join_parts(db: Database, pages: Iterable[Page]) -> list[tuple[StoredPage, Page]]:
    """For pages that were just stored, in any order. Return the first parts that it has rewritten."""
    urls = [url for page in pages if page.boxes for url in first_parts(page.url) + [page.url] * bool(page.next_part)]
    firsts = db.pages.get_many(map(fingerprint, urls)) if urls else {}
    return [(first, page) for _, first in sorted(firsts.items()) if (page := _joined(db, first))]


def _joined(db: Database, first: StoredPage) -> Page | None:
    if not first.is_listed:
        return None
    whole = part = first.page()
    keys, blocks = [first.key], []
    while part.next_part and len(keys) < _MOST_PARTS:
        stored = db.pages.get(db.queue.destination(fingerprint(part.next_part)))
        if stored is None or stored.gone or stored.noindex or stored.key in keys:
            break
        if (part := replace(stored.page(), continued=[])).page_type == "list" or not _share_a_name(whole, part):
            break
        if stored.copy_of is None:
            db.pages.make_copy(stored.key, first.key)
        keys.append(stored.key)
        blocks += [block for block in part.content if block.text not in (whole.title, part.title)]
    if blocks == whole.continued:
        return None
    whole = replace(whole, continued=blocks)
    db.readings.rewrite(first.sequence, whole, title_key(whole.title))
    db.templates.mark_revised(first.host, [first.key])
    return whole


def _share_a_name(first: Page, part: Page) -> bool:
    """The address is only a guess. A part repeats the article's headline, perhaps with its own number."""
    name, names = (_NOT_LETTERS.sub("", each) for each in (first.title, part.title + part.window_title))
    return bool(name) and name in names
