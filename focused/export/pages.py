"""Writing pages to a file: as rows, or in a format that needs more of a page than its row."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from focused.export.formats import WRITERS, Counted, Writer, by_ending, replacing
from focused.export.markdown import write_markdown
from focused.export.rows import PAGE_FIELDS, JudgedPage
from focused.export.warc import write_warc

PageWriter = Callable[[Path, Iterable[JudgedPage]], None]


def _as_rows(writer: Writer) -> PageWriter:
    return lambda path, pages: writer(path, map(JudgedPage.row, pages), PAGE_FIELDS)


_PAGE_WRITERS: dict[str, PageWriter] = {
    **{ending: _as_rows(writer) for ending, writer in WRITERS.items()},
    ".md": write_markdown,
    ".warc": write_warc,
    ".warc.gz": partial(write_warc, compress=True),
}


def write_pages(path: Path, pages: Iterable[JudgedPage]) -> int:
    """Return how many were written."""
    writer, counted = by_ending(path, _PAGE_WRITERS), Counted(pages)
    with replacing(path) as unfinished:
        writer(unfinished, counted)
    return counted.count
