"""Writing items or pages to a file. Some formats need more of a page than its row."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path

from focused.export.chunks import SMALLEST_CHUNK
from focused.export.files import replacing
from focused.export.folder import Written, write_folder
from focused.export.formats import WRITERS, Counted, Writer, by_ending, write_rows
from focused.export.markdown import write_markdown
from focused.export.parallel import for_each
from focused.export.rows import CHUNK_FIELDS, PAGE_FIELDS, JudgedPage, Row, is_private, item_fields, item_rows
from focused.records.errors import FocusedError
from focused.records.urls import fingerprint
from focused.service.selection import Selection
from focused.store import Database

PageWriter = Callable[[Path, Iterable[JudgedPage], Database], None]


def _as_rows(writer: Writer) -> PageWriter:
    return lambda path, pages, _db: writer(path, for_each(JudgedPage.row, pages), PAGE_FIELDS)


def _as_warc(path: Path, pages: Iterable[JudgedPage], db: Database, compress: bool = False) -> None:
    from focused.export.warc import write_warc

    write_warc(path, pages, db, compress)


_PAGE_WRITERS: dict[str, PageWriter] = {
    **{ending: _as_rows(writer) for ending, writer in WRITERS.items()},
    ".md": lambda path, pages, _db: write_markdown(path, pages),
    ".warc": _as_warc,
    ".warc.gz": partial(_as_warc, compress=True),
}
FORMATS = tuple(ending.removeprefix(".") for ending in (*sorted(WRITERS), ".md", ".warc", ".warc.gz"))


def write_pages(path: Path, db: Database, selection: Selection) -> int:
    """Best first. Return how many were written."""
    return write_counted(path, db, Counted(selection.pages(db)))


def write_counted(path: Path, db: Database, counted: Counted[JudgedPage]) -> int:
    """Another thread can read from `counted` how far it is."""
    writer = by_ending(path, _PAGE_WRITERS)
    with replacing(path, is_private(db), counted.is_empty) as unfinished:
        writer(unfinished, counted, db)
    return counted.count


def write_chunks(path: Path, db: Database, selection: Selection, size: int) -> int:
    if size < SMALLEST_CHUNK:
        raise FocusedError(f"--chunk-size is in characters, and must be at least {SMALLEST_CHUNK}")
    rows = chain.from_iterable(for_each(partial(JudgedPage.chunk_rows, size=size), selection.pages(db)))
    return write_rows(path, rows, CHUNK_FIELDS, is_private(db))


def write_files(folder: Path, db: Database, selection: Selection) -> Written:
    """A file that came from another store, or that other filters chose, stays."""

    def is_covered(row: Row) -> bool:
        return selection.takes(row) and db.pages.get(fingerprint(row["url"])) is not None

    return write_folder(folder, for_each(JudgedPage.row, selection.pages(db)), is_private(db), is_covered)


def write_items(path: Path, db: Database) -> int:
    return write_rows(path, item_rows(db), item_fields(db), is_private(db))
