"""The web that a replay fetches from."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import NamedTuple

from focused.pages.analyser import Analyser
from focused.records.entry import Entry, Kind, State
from focused.records.outcome import Outcome, Result
from focused.records.page import Analysis, Download, Page
from focused.records.reasons import HTTP, MISSING, NOT_A_PAGE
from focused.store import Database

_CACHED_PAGES = 8000


class Kept(NamedTuple):
    download: Download
    page: Page
    follow_links: bool = True


class Archive(ABC):
    """Pages are read and analysed once, however many strategies ask for them."""

    def __init__(self) -> None:
        self._kept = lru_cache(_CACHED_PAGES)(self.read)
        self._analysed = lru_cache(_CACHED_PAGES)(self._analyse)

    @abstractmethod
    def read(self, key: int) -> Kept | None: ...

    def without_page(self, entry: Entry) -> Outcome:
        return Outcome(entry, Result.FAILED, MISSING)

    def fetch(self, entry: Entry, analyser: Analyser) -> Outcome:
        if entry.kind in (Kind.ROBOTS, Kind.SITEMAP):  # what robots.txt forbade is not stored anyway
            return Outcome(entry, Result.FAILED, HTTP(404))
        if (kept := self._kept(entry.key)) is None:
            return self.without_page(entry)
        analysis = self._analysed(entry.key, analyser)
        return Outcome(entry, Result.FETCHED, download=kept.download, analysis=analysis, follow_links=kept.follow_links)

    def _analyse(self, key: int, analyser: Analyser) -> Analysis:
        kept = self._kept(key)
        assert kept, "only pages are analysed"
        return analyser.analyse_page(kept.page)


class StoreArchive(Archive):
    def __init__(self, db: Database) -> None:
        super().__init__()
        self._db = db

    def read(self, key: int) -> Kept | None:
        if (stored := self._db.pages.get(key)) is None:
            return None
        page = stored.page()
        download = stored.download() or Download(page.url, 200, {"content-type": "text/plain"}, page.text.encode())
        return Kept(download, page, stored.follow_links)

    def without_page(self, entry: Entry) -> Outcome:
        """A URL that redirected or failed in the crawl does so again, and does not count as missing."""
        known = self._db.queue.entry(entry.key)
        if known is None or known.is_waiting:
            return super().without_page(entry)
        if (
            known.state == State.REDIRECTED
            and known.redirect_to
            and (target := self._db.queue.entry(known.redirect_to))
        ):
            return Outcome(entry, Result.REDIRECTED, redirect=Entry.of(target.url))
        return Outcome(entry, Result.FAILED, known.reason or NOT_A_PAGE)
