"""Putting a file in its place, whole or not at all."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from filecmp import cmp
from pathlib import Path
from secrets import token_hex
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from focused.records.errors import FocusedError
from focused.records.reason import Message

_DESCRIPTOR = re.compile(r"/dev/fd/(\d+)|/proc/self/fd/(\d+)")
_STANDARD = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}
_MOST_LINKS = 40
_OWNER_ONLY = 0o600


@contextmanager
def replacing(
    path: Path, private: bool = False, is_empty: Callable[[], bool] = bool, sync: bool = True
) -> Iterator[Path]:
    """Where to write. What is at `path` stays until the new file is whole, and for good if that `is_empty`.

    The file keeps its owner and mode, except that a `private` one is never readable to everybody. Without
    `sync` it does not wait for the disk, so a power cut may leave it empty.
    """
    try:
        with _to_stream(path) if is_stream(path) else _to_file(path, private, is_empty, sync) as unfinished:
            yield unfinished
    except BrokenPipeError:  # its reader has had enough
        raise
    except OSError as error:
        raise FocusedError(Message("cannot write {}: {}", path, error.strerror or error)) from error


def is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor: it is written to, and never replaced."""
    with suppress(OSError):
        return _descriptor(path) is not None or (path.exists() and not path.is_file() and not path.is_dir())
    return False


def _descriptor(path: Path) -> int | None:
    """The shell may have opened a file for it, perhaps to append to."""
    for _ in range(_MOST_LINKS):
        if found := _DESCRIPTOR.fullmatch(str(path)):
            return int(found[1] or found[2])
        if str(path) in _STANDARD or not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return _STANDARD.get(str(path))


@contextmanager
def _to_stream(path: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:  # Parquet and ZIP writers seek
        yield (unfinished := Path(folder, "output"))
        sys.stdout.flush()
        number = _descriptor(path)
        with unfinished.open("rb") as source, os.fdopen(os.dup(number), "wb") if number else path.open("wb") as stream:
            copyfileobj(source, stream)


@contextmanager
def _to_file(path: Path, private: bool, is_empty: Callable[[], bool], sync: bool) -> Iterator[Path]:
    target = Path(os.path.realpath(path.expanduser()))  # a symbolic link stays one
    if target.is_dir():
        raise FocusedError(f"cannot write {path}: it is a folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f".{target.name[:40]}.{token_hex(6)}.partial")
    unfinished.touch(_OWNER_ONLY if private or _status(target) else 0o666, exist_ok=False)
    try:
        yield unfinished
        if sync:
            with unfinished.open("r+b") as file:
                os.fsync(file)
        if old := _status(target):
            if is_empty() and old.st_size and not cmp(unfinished, target, shallow=False):
                raise FocusedError(f"there is nothing to write, so {path} stays as it was")
            _take_over(unfinished, old, private)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _status(path: Path) -> os.stat_result | None:
    with suppress(FileNotFoundError):
        return path.stat()
    return None


def _take_over(new: Path, old: os.stat_result, private: bool) -> None:
    mode = _OWNER_ONLY if private and old.st_mode & stat.S_IROTH else stat.S_IMODE(old.st_mode)
    if hasattr(os, "chown"):
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(new, *owner)
    if new.stat().st_gid != old.st_gid:  # what the old group could do is not for the new one
        mode = mode & ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    with suppress(PermissionError):  # some file systems have no modes
        new.chmod(mode)
