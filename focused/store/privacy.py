"""A store may hold members' pages, so only its owner can read it."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def make_private(path: Path) -> None:
    """For a file, or a folder and all that is in it. What is missing or another user's is left as it is."""
    close_to_others(path)
    for folder, folders, files in os.walk(path):
        for name in folders + files:
            if not (inner := Path(folder, name)).is_symlink():
                close_to_others(inner)


def close_to_others(path: Path) -> None:
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & _OTHERS and (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            path.chmod(stat.S_IMODE(mode) & ~_OTHERS)
