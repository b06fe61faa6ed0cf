"""Scrapy's feeds, filled from the store when a run ends: pages have their final verdicts only then."""

import json
from collections.abc import Iterator
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from focused.export.parallel import for_each
from focused.export.rows import JudgedPage, judged_pages
from focused.items import PageItem
from focused.scrapy_ext.fetch import current_fetch
from focused.scrapy_ext.session import Role, Session, session_of
from focused.store import Database


class Feeds(FeedExporter):
    """A feed that is overwritten gets the whole collection. One that is appended to gets what this run added."""

    _session: Session | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        feeds = super().from_crawler(crawler)
        if session := session_of(crawler):
            feeds._begin(session)
        return feeds

    def _begin(self, session: Session) -> None:
        self._session, self._written = session, set[int | None]([None])  # the requests whose items are in the feeds
        with session.crawl.store.read() as db:
            self._pages_before = db.pages.last_number()
        session.at_end.append(self._fill)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if self._session and (fetch := current_fetch()):
            if isinstance(item, PageItem):
                return
            self._written.add(fetch.entry.key)
        super().item_scraped(item, spider)

    async def _fill(self) -> None:
        assert self._session
        with self._session.crawl.store.read() as db:
            for overwrites in (True, False):
                chosen = {uri for uri, options in self.feeds.items() if bool(options.get("overwrite")) == overwrites}
                others = [slot for slot in self.slots if slot.uri_template not in chosen]
                self.slots = [slot for slot in self.slots if slot.uri_template in chosen]
                for row in self._rows(db, self._session, overwrites) if chosen else ():
                    super().item_scraped(row, self._session.spider)
                self.slots += others

    def _rows(self, db: Database, session: Session, is_whole: bool) -> Iterator[dict[str, Any]]:
        if session.role is Role.PAGES or (session.role is Role.ITEMS and next(db.items.all(), None) is None):
            keys = db.verdicts.best(session.crawl.names)
            if not is_whole:
                numbers = db.pages.numbers(keys)
                keys = [key for key in keys if numbers[key] > self._pages_before]
            yield from for_each(JudgedPage.row, judged_pages(db, session.crawl.names, keys))
        elif is_whole:
            yield from (json.loads(item.fields) for item in db.items.all() if item.key not in self._written)
