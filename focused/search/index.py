"""The index. It catches up with the store's changes when it is searched, so a crawl never waits for it."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from threading import Lock

import tantivy
from filelock import FileLock
from platformdirs import user_cache_path

from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.search.query import site_names
from focused.search.tokens import ANALYZER, spaced
from focused.store import Store
from focused.store.folder import is_index
from focused.store.pages import StoredPage
from focused.store.privacy import make_private

# Raise it when the fields or the tokens change: indexes are then built again.
VERSION = 2
_BATCH = 200
_PAGES_A_COMMIT = 50_000
_WRITER_MEMORY = 200_000_000

SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("key", indexed=True, fast=True)
    .add_text_field("title", tokenizer_name="words")
    .add_text_field("text", tokenizer_name="words")
    .add_text_field("site", tokenizer_name="raw", index_option="basic")
    .add_float_field("fetched_at", fast=True)
    .build()
)

Progress = Callable[[int], None]  # is told how many changes are left


class Index:
    """Safe for several threads, and beside other processes."""

    def __init__(self, store: Store, progress: Progress | None = None) -> None:
        self.store = store
        self.folder = store.folder / "search" if store.folder else user_cache_path("focused") / "search" / store.id
        self._state = self.folder / "state.json"
        self._progress = progress
        self._index: tantivy.Index | None = None
        self._revision = 0
        self._position = 0, 0, 0  # in the changes, the readings and the templates
        self._lock = Lock()

    def searcher(self, rebuild: bool = False) -> tantivy.Searcher:
        """A view that has every change committed so far."""
        with self._lock:
            with self.store.read() as db:
                last, revision = db.changes.last_sequence(), db.readings.revision()
                is_current = (last, revision, db.templates.last_revision()) == self._position
            if self._index is None or not is_current or rebuild:
                try:
                    self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    if not is_index(self.folder) and any(self.folder.glob("*")) and not self._state.exists():
                        raise FocusedError(
                            Message("{} holds other files, and the search index needs its name", self.folder)
                        )
                    with FileLock(f"{self.folder}.lock", mode=0o600):
                        self._index = self._up_to_date(rebuild)
                        make_private(self.folder)
                except (OSError, ValueError) as error:
                    raise FocusedError(Message("cannot write the search index {}: {}", self.folder, error)) from error
            return self._index.searcher()

    def _up_to_date(self, rebuild: bool) -> tantivy.Index:
        with self.store.read() as db:
            newest, self._revision = db.changes.last_sequence(), db.readings.revision()
        last = self.store.settled_sequence()
        if not rebuild:
            with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):  # missing or damaged
                state = json.loads(self._state.read_bytes())
                if self._source().items() <= state.items() and state["sequence"] <= newest:
                    return self._follow(
                        tantivy.Index.open(str(self.folder)), state["sequence"], last, state["refitted"]
                    )
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(mode=0o700)
        return self._follow(tantivy.Index(SCHEMA, str(self.folder)), 0, last)

    def _source(self) -> dict[str, object]:
        """An index that was made from another is built again."""
        return {"version": VERSION, "store": self.store.id, "revision": self._revision}

    def _follow(self, index: tantivy.Index, sequence: int, last: int, refitted: int | None = None) -> tantivy.Index:
        index.config_reader("manual")
        index.register_tokenizer("words", ANALYZER)
        with self.store.read() as db:
            newest = db.templates.last_revision()
            stale = [] if refitted is None else db.templates.revised_since(refitted)
        while sequence < last or stale:
            with index.writer(_WRITER_MEMORY, 1) as writer:
                while stale:
                    self._replace(writer, stale[-_BATCH:])
                    del stale[-_BATCH:]
                sequence = self._write(writer, sequence, last)
            # After the commit: if we are killed between the two, the same changes are applied again.
            state = self._source() | {"sequence": sequence, "refitted": newest}
            (self.folder / "state.new").write_text(json.dumps(state))
            (self.folder / "state.new").replace(self._state)
        index.reload()
        self._position = sequence, self._revision, newest
        return index

    def _write(self, writer: tantivy.IndexWriter, sequence: int, last: int) -> int:
        """Apply the changes after `sequence`, and return how far that went."""
        for _ in range(_PAGES_A_COMMIT // _BATCH):
            if self._progress:
                self._progress(last - sequence)
            with self.store.read() as db:  # short, or a running crawl's log could not be emptied
                changes = db.changes.log(sequence, last + 1, limit=_BATCH, with_noindex=True, with_minor=True)
            self._replace(writer, list(dict.fromkeys(change.key for change in changes)))
            sequence = changes[-1].sequence if changes else last
            if sequence >= last:
                break
        return sequence

    def _replace(self, writer: tantivy.IndexWriter, keys: list[int]) -> None:
        with self.store.read() as db:
            pages = db.pages.get_many(keys)
        for key in keys:
            writer.delete_documents_by_term("key", key)
            if key in pages and not (pages[key].gone or pages[key].noindex):
                writer.add_document(_document(pages[key]))


def _document(stored: StoredPage) -> tantivy.Document:
    page, document = stored.page(), tantivy.Document()
    document.add_integer("key", stored.key)
    document.add_text("title", spaced(page.title))
    document.add_text("text", spaced(page.text))
    document.add_float("fetched_at", stored.fetched_at)
    for name in site_names(stored.url):
        document.add_text("site", name)
    return document
