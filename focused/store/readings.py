"""Stored pages that are read again from their bodies. No version is added, since nothing changed on the web."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import select, update

from focused.records.packing import pack_page, unpack_body, unpack_page
from focused.records.page import Download, Page
from focused.store.responses import unpack_headers
from focused.store.schema import meta, pages, versions
from focused.store.sql import KEYS, Queries, upsert

UNREAD = "none"  # the reading of a store whose pages were made from their text


class Version(NamedTuple):
    sequence: int
    fetched_at: float
    page: Page
    download: Download | None  # None once it is pruned


class ReadingQueries(Queries):
    def reading(self) -> str | None:
        """What all pages with a body were read with."""
        return self._meta("reading")

    def set_reading(self, reading: str) -> None:
        upsert(self.connection, meta, [("reading", reading)])

    def revision(self) -> int:
        """Rises when pages have other content, and the change sequence does not show it."""
        return int(self._meta("revision") or 0)

    def revise(self) -> None:
        upsert(self.connection, meta, [("revision", str(self.revision() + 1))])

    def stored_versions(self, after: int, limit: int) -> Iterator[Version]:
        """One at a time: a batch of large bodies would fill the memory."""
        query = select(versions).where(versions.c.page.is_not(None)).order_by(versions.c.sequence).limit(1)
        for _ in range(limit):
            if (row := self.connection.execute(query.where(versions.c.sequence > after)).first()) is None:
                return
            after = row.sequence
            yield _version(row)

    def version(self, sequence: int) -> Version | None:
        """None if it was pruned, or only says that the page is gone."""
        query = select(versions).where(versions.c.sequence == sequence, versions.c.page.is_not(None))
        return _version(row) if (row := self.connection.execute(query).first()) else None

    def kept_among(self, sequences: Iterable[int]) -> set[int]:
        query = select(versions.c.sequence).where(versions.c.sequence.in_(KEYS), versions.c.page.is_not(None))
        return {row[0] for row in self._with_keys(query, sequences)}

    def rewrite(self, sequence: int, page: Page, title_key: int) -> None:
        key = self.connection.scalar(
            update(versions)
            .where(versions.c.sequence == sequence)
            .values(page=pack_page(page))
            .returning(versions.c.key)
        )
        latest = update(pages).where(pages.c.key == key, pages.c.sequence == sequence)
        self.connection.execute(latest.values(title=page.title, title_key=title_key, length=len(page.text)))

    def _meta(self, name: str) -> str | None:
        value: str | None = self.connection.scalar(select(meta.c.value).where(meta.c.name == name))
        return value


def _version(row: Any) -> Version:
    page, download = unpack_page(row.page), None
    if row.body is not None:
        download = Download.from_lines(page.url, row.status, unpack_headers(row.headers), unpack_body(row.body))
    return Version(row.sequence, row.fetched_at, page, download)
