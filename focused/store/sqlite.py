"""A store in a folder."""

from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event

from focused.records.errors import FocusedError

FILE_NAME = "store.sqlite"
_PRAGMAS = (
    "journal_mode = WAL",  # readers work while a crawl writes
    "synchronous = NORMAL",  # with WAL, a killed process loses nothing, and a power cut only the last commits
    "cache_size = -131072",
    "wal_autocheckpoint = 8000",
)


def open_folder(folder: Path, create: bool) -> Engine:
    file = folder / FILE_NAME
    if not file.is_file():
        if not create:
            raise FocusedError(f"there is no store at {folder}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except FileExistsError as error:
            raise FocusedError(f"cannot make the store {folder}: it is a file, and a store is a folder") from error
        except OSError as error:
            raise FocusedError(f"cannot make the store {folder}: {error.strerror}") from error
    return _configure(create_engine(URL.create("sqlite", database=str(file)), connect_args={"timeout": 60}))


def open_memory() -> Engine:
    return _configure(create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False}))


def _configure(engine: Engine) -> Engine:
    @event.listens_for(engine, "connect")
    def connect(driver: Any, _record: Any) -> None:
        if not driver.execute("PRAGMA page_count").fetchone()[0]:
            driver.execute("PRAGMA auto_vacuum = INCREMENTAL")  # so that pruning gives space back without needing any
        driver.isolation_level = None  # or the driver would begin a transaction only at its first write
        for pragma in _PRAGMAS:
            driver.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes the lock at once: one that has already read cannot wait for it.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine


def size(connection: Connection) -> int:
    values = [
        connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
        for name in ("page_count", "freelist_count", "page_size")
    ]
    return int((values[0] - values[1]) * values[2])


def compact(engine: Engine) -> None:
    with closing(engine.raw_connection()) as driver:
        driver.cursor().executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")
