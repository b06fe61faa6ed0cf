"""Images, audio and video: which pages show them, and the files themselves."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Double, LargeBinary, Table, Text, delete, func, select

from focused.records.page import Download
from focused.store import Database
from focused.store.pages import IS_LISTED
from focused.store.queue import QueueQueries
from focused.store.schema import Int64, key_column, metadata, name_column, pages, required, verdicts
from focused.store.sql import KEYS, Queries, upsert

# Which version of a page was looked at for a topic's media, and a digest of the topic's settings for them.
media_scans = Table(
    "media_scans", metadata, name_column("topic"), key_column(), required("sequence", Int64), required("settings", Text)
)

media_links = Table(
    "media_links",
    metadata,
    key_column("page"),
    key_column("position"),
    required("key", Int64),
    required("description", Text),
)

media_files = Table(
    "media_files",
    metadata,
    key_column(),
    required("url", Text),
    required("ending", Text),  # such as jpg
    required("size", Int64),
    required("sha256", Text),
    required("fetched_at", Double),
    required("body", LargeBinary),
    info={"has_large_rows": True},
)


class MediaFile(NamedTuple):
    """Without its bytes."""

    key: int
    url: str
    ending: str
    size: int
    sha256: str
    fetched_at: float


_FILE = select(*(media_files.c[name] for name in MediaFile._fields))


class MediaQueries(Queries):
    def count(self) -> int:
        return self.connection.execute(select(func.count()).select_from(media_files)).scalar_one()

    def unscanned(self, topic: str, among: Iterable[int] | None = None) -> list[int]:
        """The keys of the topic's relevant pages whose latest version has not been looked at for media."""
        is_scanned = select(media_scans.c.key).where(
            media_scans.c.topic == topic, media_scans.c.key == pages.c.key, media_scans.c.sequence == pages.c.sequence
        )
        query = select(pages.c.key).join_from(verdicts, pages, verdicts.c.key == pages.c.key)
        query = query.where(verdicts.c.topic == topic, verdicts.c.relevant, IS_LISTED, ~is_scanned.exists())
        if among is None:
            return list(self.connection.scalars(query))
        return [row[0] for row in self._with_keys(query.where(verdicts.c.key.in_(KEYS)), among)]

    def forget_other_scans(self, topic: str, settings: str) -> bool:
        """Return whether any were made with other settings."""
        others = delete(media_scans).where(media_scans.c.topic == topic, media_scans.c.settings != settings)
        return bool(self.connection.execute(others).rowcount)

    def save_scan(self, topic: str, settings: str, page: int, sequence: int, found: Sequence[tuple[int, str]]) -> None:
        """`found` has each file's key and description."""
        upsert(self.connection, media_scans, [(topic, page, sequence, settings)])
        self.connection.execute(delete(media_links).where(media_links.c.page == page))
        upsert(self.connection, media_links, [(page, place, *each) for place, each in enumerate(found)])

    def save_file(self, key: int, download: Download, ending: str, now: float) -> None:
        about = MediaFile(key, download.url, ending, len(download.body), sha256(download.body).hexdigest(), now)
        upsert(self.connection, media_files, [(*about, download.body)])

    def of_page(self, page: int) -> list[tuple[MediaFile, str]]:
        """The files that were fetched, each with the page's words for it."""
        query = select(media_links.c.key, media_links.c.description).where(media_links.c.page == page)
        links = self.connection.execute(query.order_by(media_links.c.position)).all()
        described: dict[int, str] = {}
        for key, description in links:
            described.setdefault(QueueQueries(self.connection).destination(key), description)
        files = {
            row[0]: MediaFile(*row) for row in self._with_keys(_FILE.where(media_files.c.key.in_(KEYS)), described)
        }
        return [(files[key], description) for key, description in described.items() if key in files]

    def body(self, key: int) -> bytes:
        return bytes(self.connection.execute(select(media_files.c.body).where(media_files.c.key == key)).scalar_one())

    def prune(self) -> int:
        """Drop the files that no relevant page shows any more, and return how many."""
        relevant = select(verdicts.c.key).where(verdicts.c.relevant)
        showing = self.connection.scalars(select(media_links.c.page).distinct().where(media_links.c.page.in_(relevant)))
        wanted = {file.key for page in showing.all() for file, _ in self.of_page(page)}
        unwanted = set(self.connection.scalars(select(media_files.c.key))) - wanted
        self._update_keys(delete(media_files).where(media_files.c.key.in_(KEYS)), unwanted)
        return len(unwanted)


def prune(db: Database) -> int:
    return db.of(MediaQueries).prune()
