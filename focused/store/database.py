"""Opening a store, and its transactions."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from sqlalchemy import Connection, Engine, select
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError

from focused.records.errors import FocusedError, StoreLocked, StoreUnavailable
from focused.records.reason import Message
from focused.store import folder as files
from focused.store import migrations, postgres, schema, sqlite
from focused.store.backlog import BacklogQueries, IndexCache
from focused.store.changes import ChangeQueries
from focused.store.evidence import EvidenceQueries
from focused.store.hosts import HostQueries
from focused.store.inbox import InboxQueries
from focused.store.items import ItemQueries
from focused.store.pages import PageQueries
from focused.store.private_sites import PrivateSiteQueries
from focused.store.queue import QueueQueries
from focused.store.readings import ReadingQueries
from focused.store.runs import RunQueries
from focused.store.sql import Queries
from focused.store.templates import TemplateQueries
from focused.store.topics import TopicQueries
from focused.store.verdicts import VerdictQueries
from focused.store.waiting import when_unlocked
from focused.store.watching import WatchQueries
from focused.store.workers import WorkerQueries

if TYPE_CHECKING:
    from filelock import BaseFileLock

Q = TypeVar("Q", bound=Queries)
_FULL_DISK_HINT = Message("; free some space, as `focused prune` does, and run the same command again")


class Database:
    """The queries, inside one transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.backlog = BacklogQueries(connection)
        self.changes = ChangeQueries(connection)
        self.inbox = InboxQueries(connection)
        self.items = ItemQueries(connection)
        self.evidence = EvidenceQueries(connection)
        self.hosts = HostQueries(connection)
        self.pages = PageQueries(connection)
        self.private_sites = PrivateSiteQueries(connection)
        self.queue = QueueQueries(connection)
        self.readings = ReadingQueries(connection)
        self.runs = RunQueries(connection)
        self.templates = TemplateQueries(connection)
        self.topics = TopicQueries(connection)
        self.watching = WatchQueries(connection)
        self.workers = WorkerQueries(connection)
        self.verdicts = VerdictQueries(connection)

    def of(self, queries: type[Q]) -> Q:
        """Other queries than those above, such as a feature's."""
        return queries(self.connection)


class Store:
    def __init__(self, engine: Engine, name: str, folder: Path | None = None, create: bool = True) -> None:
        self.name = name  # safe to show
        self.folder = folder
        self.is_shared = engine.dialect.name == "postgresql"
        self._kind = postgres if self.is_shared else sqlite
        self._engine = engine
        self._lock: BaseFileLock | None = None
        self._backlog: IndexCache | None = None  # kept while no other process can change the queue
        self.is_wanted: Callable[[], bool] | None = None  # whether a crawl's thread should go on waiting for a lock
        self._has_used_reserve = folder is not None and files.release_reserve(folder)
        try:
            with self.read() as db:
                version = migrations.stored_version(db.connection)
                is_current = version == schema.VERSION and migrations.has_every_table(db.connection)
                if self.is_shared and version is None:
                    postgres.check_encoding(db.connection, name)
            if version is None and not create:
                raise FocusedError(Message("there is no store at {}", name))
            if not is_current:
                self._migrate()
        except BaseException:
            self.close()
            raise

    def _migrate(self) -> None:
        with self.write() as db:
            version = migrations.stored_version(db.connection)
            if version is not None and version < schema.VERSION and self._is_crawled(db):
                raise FocusedError(
                    Message(
                        "an earlier release is crawling into the store {}: stop that crawl, and run this again",
                        self.name,
                    )
                )
            migrations.migrate(db.connection, self.name)
        self.empty_log()  # what a migration removed must not linger in the file

    def _is_crawled(self, db: Database) -> bool:
        if self.is_shared:
            return db.workers.any_is_alive()
        lock = self._take_lock()
        if lock:
            lock.release()
        return lock is None

    @classmethod
    def open(cls, address: str | Path, create: bool = False) -> Self:
        if str(address).startswith(postgres.SCHEMES):
            url = postgres.parse(str(address))
            return cls(postgres.open_database(url), postgres.shown(url), None, create)
        if "://" in str(address):
            raise FocusedError(
                f"a store is a folder or a postgresql:// address, not {str(address).partition('://')[0]}://"
            )
        folder = Path(address).expanduser()
        sqlite.check_library()
        files.prepare(folder, create)
        return cls(sqlite.open_folder(folder), str(address), folder, create)

    @staticmethod
    def exists(address: str | Path) -> bool:
        if "://" in str(address):
            with Store.open(address, create=True) as store, store.read() as db:
                return bool(db.topics.all())
        return os.path.isfile(Path(address).expanduser() / files.DATABASE)  # noqa: PTH113

    @classmethod
    def in_memory(cls) -> Self:
        """For one thread, as in a replay."""
        store = cls(sqlite.open_memory(), "memory")
        store._backlog = IndexCache()
        return store

    def read(self, by_index: bool = False) -> AbstractContextManager[Database]:
        """A consistent view. It works while a crawl writes. `by_index` is for a few rows of large tables."""
        return self._transaction(by_index=by_index)

    def write(
        self, patience: float = 0, durable: bool = False, beside: bool = False
    ) -> AbstractContextManager[Database]:
        """Writers take turns, and what each writes is committed together or not at all.

        A shared store breaks off a writer that says nothing for `patience` seconds. What is `durable` outlasts a
        power cut: it is for what cannot be fetched again. Those who write `beside` each other, in a shared store, wait
        only for the others, and must keep to their own rows.
        """
        if self.folder and files.is_log_too_long(self.folder):
            self.empty_log()
        return self._transaction(writes=True, durable=durable, beside=beside, patience_ms=int(patience * 1000))

    @contextmanager
    def _transaction(self, **options: Any) -> Iterator[Database]:
        is_crawls = options.get("writes") or options.get("by_index")  # other reads may be on other threads
        options["backlog"] = cache = (is_crawls and self._backlog) or IndexCache()
        try:
            with self._in_plain_words(), ExitStack() as stack:
                yield Database(when_unlocked(lambda: self._begin(stack, options), self.name, self.is_wanted))
        except BaseException:
            cache.index = None  # it may hold what was rolled back
            raise

    def _begin(self, stack: ExitStack, options: dict[str, Any]) -> Connection:
        with self._in_plain_words(), ExitStack() as attempt:
            connection = attempt.enter_context(self._engine.connect())
            attempt.enter_context(connection.execution_options(**options).begin())
            stack.push(attempt.pop_all())
        return connection

    @contextmanager
    def _in_plain_words(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise  # our mistake, not the user's
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            hint = _FULL_DISK_HINT if "disk" in cause and "malformed" not in cause else ""
            is_over_a_limit = str(getattr(error.orig, "sqlstate", "")).startswith("54")
            is_lost = (
                self.is_shared
                and not (hint or is_over_a_limit)
                and (error.connection_invalidated or isinstance(error, OperationalError))
            )
            kind = StoreUnavailable if is_lost else StoreLocked if sqlite.is_locked(error.orig) else FocusedError
            raise kind(Message("cannot use the store {}: {}{}", self.name, cause, hint)) from error

    @cached_property
    def id(self) -> str:
        """Tells this store from every other, and from an earlier one at the same address."""
        with self.read() as db:
            return str(db.connection.scalar(select(schema.meta.c.value).where(schema.meta.c.name == "id")))

    def settled_sequence(self) -> int:
        """A transaction that begins after this call sees every change up to this number that there will ever be."""
        with self.read() as db:
            return postgres.settled_sequence(db.connection) if self.is_shared else db.changes.last_sequence()

    def size(self) -> int:
        """Bytes in use."""
        with self.read() as db:
            return int(self._kind.size(db.connection))

    def compact(self) -> None:
        """Give free space back."""
        if self.is_shared:
            return postgres.compact(self._engine)
        has_shrunk = True
        while has_shrunk:
            with self.freeing() as db:
                has_shrunk = sqlite.shrink(db.connection)
        return self.empty_log()

    @contextmanager
    def freeing(self) -> Iterator[Database]:
        """A write that frees space, and may have very little to work in."""
        with self.write() as db:
            if not self.is_shared:
                sqlite.spare_the_log(db.connection)
            yield db

    def empty_log(self) -> None:
        if not self.is_shared:
            sqlite.empty_log(self._engine)

    @contextmanager
    def turn(self, name: str) -> Iterator[bool]:
        """Whether no other worker has it. On SQLite, a crawl is alone anyway."""
        if not self.is_shared:
            yield True
            return
        with self.read() as db:
            yield postgres.take_turn(db.connection, name)

    def claim(self) -> None:
        """Take the store for this process's crawl. The system lets go of it when the process ends, however it does."""
        if self.folder is None:
            return
        if (lock := self._take_lock()) is None:
            raise FocusedError(Message("another crawl is running on the store {}", self.name))
        self._lock, self._backlog = lock, IndexCache()
        files.make_reserve(self.folder)

    def _take_lock(self) -> "BaseFileLock | None":
        from filelock import FileLock, Timeout

        assert self.folder
        lock = FileLock(self.folder / files.CRAWL_LOCK, mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        except OSError as error:
            raise FocusedError(Message("cannot use the store {}: {}{}", self.name, error.strerror, "")) from error
        return lock

    def close(self) -> None:
        self._engine.dispose()
        if self.folder and self._has_used_reserve:
            files.make_reserve(self.folder)
        if self._lock:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
