"""An export that is written beside other work, and says how far it is."""

import secrets
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from focused.export.formats import Counted
from focused.export.rows import JudgedPage
from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.service.export import FORMATS, write_counted
from focused.service.selection import Selection
from focused.store import Database, Store
from focused.store.overview import OverviewQueries


def count_pages(db: Database, selection: Selection) -> int:
    """Of an export without filters."""
    names = db.topics.names(selection.topic)
    if not selection.include_irrelevant:
        return db.verdicts.count_relevant(names)
    return max(map(db.of(OverviewQueries).count_listed, names), default=0)


class ExportJob:
    def __init__(self, store: Store, selection: Selection, ending: str, prepare: Callable[[], None]) -> None:
        if ending not in FORMATS:
            raise FocusedError(f"the format must be one of {', '.join(FORMATS)}")
        self.id, self.ending = secrets.token_hex(8), ending
        self._folder = TemporaryDirectory()  # it goes with the job
        self.file = Path(self._folder.name, f"pages.{ending}")
        self.total: int | None = None
        self.error: FocusedError | None = None
        self._counted: Counted[JudgedPage] = Counted([])
        self.thread = Thread(target=self._write, args=(store, selection, prepare), daemon=True)
        self.thread.start()

    @property
    def written(self) -> int:
        return self._counted.count

    def _write(self, store: Store, selection: Selection, prepare: Callable[[], None]) -> None:
        try:
            prepare()
            with store.read() as db:
                self.total, self._counted = count_pages(db, selection), Counted(selection.pages(db))
                write_counted(self.file, db, self._counted)
        except FocusedError as error:
            self.error = error
        finally:
            if not (self.error or self.file.exists()):
                self.error = FocusedError(Message("the export failed: the terminal of focused serve says why"))
