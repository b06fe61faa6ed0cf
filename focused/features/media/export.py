"""Pages' images, audio and video as a ZIP archive."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import gmtime
from zipfile import ZipFile, ZipInfo

from focused.export.files import replacing
from focused.export.formats import Counted, by_ending, write_rows
from focused.export.rows import Row, is_private, timestamp
from focused.features.media.finding import KINDS
from focused.features.media.tables import MediaQueries
from focused.records.errors import FocusedError
from focused.store import Database

MEDIA_FIELDS = ("file", "kind", "size", "url", "description", "page", "title", "fetched_at")
_INDEX = "index.csv"


def write_media(path: Path, db: Database, topic: str | None = None, include_irrelevant: bool = False) -> int:
    """Return how many files were written. Each is named for its content, so no site has a say in a name."""
    by_ending(path, {".zip": None})
    if not db.of(MediaQueries).count():
        raise FocusedError("the store has no images, audio or video: crawl with --media to keep them")
    keys = db.verdicts.best(db.topics.names(topic), relevant_only=not include_irrelevant)
    rows: Counted[Row] = Counted(())
    with (
        replacing(path, is_private(db), lambda: not rows.count) as unfinished,
        ZipFile(unfinished, "w") as archive,
        TemporaryDirectory() as folder,
    ):
        rows = Counted(_adding(archive, db, keys))
        write_rows(index := Path(folder, _INDEX), rows, MEDIA_FIELDS, is_private(db))
        archive.write(index, _INDEX)
        return len(archive.infolist()) - 1


def _adding(archive: ZipFile, db: Database, pages: Sequence[int]) -> Iterator[Row]:
    """A row for each file on each page."""
    added: set[str] = set()
    mode = 0o600 if is_private(db) else 0o644
    for key in pages:
        if not (files := db.of(MediaQueries).of_page(key)) or not (page := db.pages.get(key)):
            continue
        for file, description in files:
            kind = KINDS[file.ending]
            if (name := f"{kind}/{file.sha256[:20]}.{file.ending}") not in added:
                added.add(name)
                member = ZipInfo(name, gmtime(file.fetched_at)[:6])
                member.external_attr = mode << 16
                archive.writestr(member, db.of(MediaQueries).body(file.key))
            values = (name, kind, file.size, file.url, description, page.url, page.title, timestamp(file.fetched_at))
            yield dict(zip(MEDIA_FIELDS, values, strict=True))
