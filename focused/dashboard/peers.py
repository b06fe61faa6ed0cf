"""Which user of this machine is at the other end of a connection on loopback. Only Linux says."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_TRIES = 3  # a table that changes while it is read may leave a row out


def can_tell_users(listening_port: int) -> bool:
    return any(user is not None for user in _users(listening_port, 0))


def is_owner(port: int, far_port: int) -> bool:
    """Whether the socket with these ports is our user's, or root's, who can read every store anyway."""
    for _ in range(_TRIES):
        if users := set(_users(port, far_port)):
            return users <= {os.geteuid(), 0}
    return False


def _users(port: int, far_port: int) -> Iterator[int | None]:
    """None for a socket that is closed, which the table shows as root's."""
    for table in _TABLES:
        with suppress(OSError):
            for line in table.read_text().splitlines()[1:]:
                _, near, far, _, _, _, _, user, _, inode, *_ = line.split()
                if near.endswith(f":{port:04X}") and far.endswith(f":{far_port:04X}"):
                    yield int(user) if inode != "0" else None
