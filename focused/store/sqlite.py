"""A store in a folder."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event

from focused.records.errors import FocusedError
from focused.store.folder import DATABASE

_OLDEST = (3, 35)  # for RETURNING
_BUSY_TIMEOUT = 0.5  # SQLite's own wait cannot be interrupted, so waiting.py repeats a short one
_PAGES_A_STEP = 48  # moving so few fits in the folder's reserve
_PRAGMAS = (
    "journal_mode = WAL",  # readers work while a crawl writes
    "synchronous = NORMAL",  # with WAL, a killed process loses nothing, and a power cut only the last commits
    "cache_size = -16384",
    "wal_autocheckpoint = 16000",
)


def open_folder(folder: Path) -> Engine:
    url = URL.create("sqlite", database=str(folder / DATABASE))
    # The same connection again and again: a write through another would empty its cache.
    return _configure(create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT}, pool_use_lifo=True))


def open_memory() -> Engine:
    check_library()
    return _configure(create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False}))


def check_library() -> None:
    if sqlite3.sqlite_version_info < _OLDEST:
        found, needed = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, _OLDEST))
        raise FocusedError(
            f"this Python has SQLite {found}, and a store needs {needed} or later: "
            "use a newer Python, or a postgresql:// store"
        )


def is_locked(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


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
        if connection.get_execution_options().get("durable"):
            connection.exec_driver_sql("PRAGMA synchronous = FULL")
        # A writer takes the lock at once: one that has already read cannot wait for it.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine


def size(connection: Connection) -> int:
    values = [
        connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
        for name in ("page_count", "freelist_count", "page_size")
    ]
    return int((values[0] - values[1]) * values[2])


def spare_the_log(connection: Connection) -> None:
    """Empty it often, and do not fill it with the zeros that some builds write over what is freed."""
    connection.exec_driver_sql("PRAGMA wal_autocheckpoint = 32")
    connection.exec_driver_sql("PRAGMA secure_delete = FAST")


def shrink(connection: Connection) -> bool:
    """Cut a few free pages off the file. Return whether any were."""
    before = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
    for _ in range(min(before, _PAGES_A_STEP)):  # the driver would run a longer one only for its first page
        connection.exec_driver_sql("PRAGMA incremental_vacuum(1)").close()
    return bool(connection.exec_driver_sql("PRAGMA freelist_count").scalar_one() < before)


def empty_log(engine: Engine) -> None:
    """As far as readers and the disk allow."""
    with suppress(sqlite3.OperationalError), closing(engine.raw_connection()) as driver:
        driver.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
