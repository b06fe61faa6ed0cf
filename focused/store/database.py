"""Opening a store, and its transactions."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from focused.records.errors import FocusedError
from focused.store import migrations, schema, sqlite
from focused.store.changes import ChangeQueries
from focused.store.evidence import EvidenceQueries
from focused.store.hosts import HostQueries
from focused.store.items import ItemQueries
from focused.store.pages import PageQueries
from focused.store.queue import QueueQueries
from focused.store.runs import RunQueries
from focused.store.topics import TopicQueries
from focused.store.verdicts import VerdictQueries

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Database:
    """The queries, inside one transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.changes = ChangeQueries(connection)
        self.items = ItemQueries(connection)
        self.evidence = EvidenceQueries(connection)
        self.hosts = HostQueries(connection)
        self.pages = PageQueries(connection)
        self.queue = QueueQueries(connection)
        self.runs = RunQueries(connection)
        self.topics = TopicQueries(connection)
        self.verdicts = VerdictQueries(connection)


class Store:
    def __init__(self, engine: Engine, name: str, folder: Path | None = None, create: bool = True) -> None:
        self.name = name  # safe to show
        self.folder = folder
        self._engine = engine
        self._writer = engine.execution_options(writes=True)
        self._lock: BaseFileLock | None = None
        with self.read() as db:
            version = migrations.stored_version(db.connection)
        if version is None and not create:
            raise FocusedError(f"there is no store at {name}")
        if version != schema.VERSION:
            with self.write() as db:
                migrations.migrate(db.connection, name)

    @classmethod
    def open(cls, address: str | Path, create: bool = False) -> Self:
        if "://" in str(address):
            raise FocusedError(f"a store is a folder, not a {str(address).partition('://')[0]}:// address")
        folder = Path(address).expanduser()
        return cls(sqlite.open_folder(folder, create), str(address), folder, create)

    @staticmethod
    def exists(address: str | Path) -> bool:
        return (Path(address).expanduser() / sqlite.FILE_NAME).is_file()

    @classmethod
    def in_memory(cls) -> Self:
        """For one thread, as in a replay."""
        return cls(sqlite.open_memory(), "memory")

    def read(self) -> AbstractContextManager[Database]:
        """A consistent view. It works while a crawl writes."""
        return self._transaction(self._engine)

    def write(self) -> AbstractContextManager[Database]:
        """Everything written inside is committed together, or not at all."""
        return self._transaction(self._writer)

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Database]:
        try:
            with engine.begin() as connection:
                yield Database(connection)
        except (IntegrityError, ProgrammingError):
            raise  # our mistake, not the user's
        except DBAPIError as error:
            raise FocusedError(f"cannot use the store {self.name}: {error.orig}") from error

    def claim(self) -> None:
        """Take the store for this process's crawl. The system lets go of it when the process ends, however it does."""
        from filelock import FileLock, Timeout

        if self.folder is None:
            return
        lock = FileLock(self.folder / "crawl.lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise FocusedError(f"another crawl is running on the store {self.name}") from None
        self._lock = lock

    def close(self) -> None:
        self._engine.dispose()
        if self._lock:
            self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
