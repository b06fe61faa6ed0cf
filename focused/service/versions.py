"""A page's versions: listing, reading and comparing them. They are numbered from 1."""

from dataclasses import dataclass
from pathlib import Path

from focused.export.files import replacing
from focused.export.formats import WRITERS, by_ending, write_rows
from focused.export.rows import Row, is_private, page_fields, timestamp
from focused.language.alignment import Piece, word_diff
from focused.language.display import printable
from focused.pages.differences import all_edits
from focused.records.errors import FocusedError
from focused.records.event import Edit
from focused.records.outcome import MINOR, Change
from focused.records.reason import Message
from focused.records.urls import fingerprint, resolve
from focused.service.errors import NotFound
from focused.store import Database
from focused.store.readings import Version


@dataclass(frozen=True)
class Comparison:
    url: str
    old: int
    new: int
    edits: list[Edit]

    def pieces(self) -> list[list[Piece]]:
        return [word_diff(edit.old, edit.new) for edit in self.edits]

    def row(self) -> Row:
        words = [[piece._asdict() for piece in block] for block in self.pieces()]
        added, removed = ([text for edit in self.edits if (text := getattr(edit, side))] for side in ("new", "old"))
        return {"url": self.url, "from": self.old, "to": self.new, "added": added, "removed": removed, "words": words}


class Versions:
    def __init__(self, db: Database, key: int) -> None:
        self._db, self._log = db, db.changes.log(key=key, with_minor=True)
        if not self._log:
            raise NotFound("there is no such page")
        self.url = self._log[0].url

    @classmethod
    def of_url(cls, db: Database, url: str) -> "Versions":
        """A page that has moved keeps its own, so redirects are followed only from a URL that has none."""
        key = fingerprint(resolve(url) or url)
        return cls(db, key if db.pages.numbers([key]) else db.queue.destination(key))

    def rows(self) -> list[Row]:
        kept = self._db.readings.kept_among(each.sequence for each in self._log)
        return [
            {"version": number, "at": timestamp(each.at), "change": each.change, "has_text": each.sequence in kept}
            for number, each in enumerate(self._log, 1)
        ]

    def get(self, number: int) -> Version:
        if not 1 <= number <= len(self._log):
            raise NotFound(Message("there is no version {}: the page has {}", number, len(self._log)))
        if (version := self._db.readings.version(self._log[number - 1].sequence)) is None:
            is_gone = self._log[number - 1].change == Change.GONE
            raise NotFound(
                Message("version {} only says that the page is gone", number)
                if is_gone
                else Message("version {} was pruned", number)
            )
        return version

    def row(self, number: int) -> Row:
        return page_fields(self.get(number).page) | self.rows()[number - 1]

    def compare(self, old: int | None = None, new: int | None = None) -> Comparison:
        """By default the last change that was reported. With only `old`, all that has changed since."""
        shown = [number for number, each in enumerate(self._log, 1) if each.change != Change.GONE]
        reported = [number for number in shown[1:] if self._log[number - 1].change != MINOR]
        new = new if new is not None else (reported if reported and old is None else shown)[-1]
        old = old if old is not None else max((number for number in shown if number < new), default=new)
        return Comparison(self.url, old, new, all_edits(self.get(old).page, self.get(new).page))

    def write(self, number: int, path: Path) -> None:
        row, private = self.row(number), is_private(self._db)
        ending = by_ending(path, {each: each for each in (*WRITERS, ".md", ".txt", ".html", ".body")})
        if ending in WRITERS:
            write_rows(path, [row], list(row), private)
            return
        download = self.get(number).download
        if ending in (".html", ".body") and download is None:
            raise FocusedError(f"the body of version {number} was pruned: its text can be written as .md or .txt")
        text = printable(row["markdown" if ending == ".md" else "text"]) + "\n"
        with replacing(path, private) as unfinished:
            unfinished.write_bytes(download.body if download and ending in (".html", ".body") else text.encode())
