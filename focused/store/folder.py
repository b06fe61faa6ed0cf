"""The files of a store in a folder: who may read them, and the room that they need."""

import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from focused.records.errors import FocusedError
from focused.records.reason import Message
from focused.store.privacy import close_to_others, make_private

DATABASE, LOG, CRAWL_LOCK, SEARCH_INDEX = "store.sqlite", "store.sqlite-wal", "crawl.lock", "search"
# Opening a database and freeing space in it both need some space. This file holds that, for when the disk is full.
_RESERVE, _RESERVE_SIZE = "store.reserve", 2**20
_FILES = {DATABASE, LOG, f"{DATABASE}-shm", f"{DATABASE}-journal", CRAWL_LOCK, _RESERVE, f"{SEARCH_INDEX}.lock"}


def prepare(folder: Path, create: bool) -> None:
    if not os.path.isfile(folder / DATABASE):  # noqa: PTH113
        if not create:
            is_closed = os.path.isdir(folder) and not os.access(folder, os.X_OK)  # noqa: PTH112
            raise FocusedError(
                Message("only its owner can read {}", folder)
                if is_closed
                else Message("there is no store at {}", folder)
            )
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / DATABASE).touch(mode=0o600)  # SQLite gives its other files the same mode
        except FileExistsError as error:
            raise FocusedError(
                Message("cannot make the store {}: it is a file, and a store is a folder", folder)
            ) from error
        except OSError as error:
            raise FocusedError(Message("cannot make the store {}: {}", folder, error.strerror)) from error
    for name in _FILES:
        close_to_others(folder / name)
    ours = set(_FILES)
    if is_index(folder / SEARCH_INDEX):
        make_private(folder / SEARCH_INDEX)
        ours.add(SEARCH_INDEX)
    with suppress(OSError):
        if {path.name for path in folder.iterdir()} <= ours:  # or the user keeps other things here too
            close_to_others(folder)


def is_index(path: Path) -> bool:
    """False for a folder of the same name that the user made. The lock beside an index is taken before it is made."""
    return Path(f"{path}.lock").exists() and path.is_dir()


def make_reserve(folder: Path) -> None:
    """As much of it as there is room for."""
    with suppress(OSError), open(folder / _RESERVE, "ab", opener=partial(os.open, mode=0o600)) as file:
        file.write(os.urandom(max(_RESERVE_SIZE - file.tell(), 0)))  # some file systems would not store zeros


def release_reserve(folder: Path) -> bool:
    """If the disk is all but full. Return whether it was."""
    is_full = shutil.disk_usage(folder).free < _RESERVE_SIZE
    if is_full:
        with suppress(OSError):
            (folder / _RESERVE).unlink()
    return is_full


def is_log_too_long(folder: Path) -> bool:
    """The log is emptied by copying it into the database, so that must happen while there is room for both."""
    try:
        return shutil.disk_usage(folder).free < 4 * (folder / LOG).stat().st_size
    except OSError:
        return False
