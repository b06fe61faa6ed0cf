"""A focused web crawler. docs/api.md lists the public names."""

from os import PathLike, fspath
from typing import TYPE_CHECKING

from focused.records.errors import FocusedError

if TYPE_CHECKING:
    from focused.service.reader import StoreReader

__version__ = "0.1.0"
__all__ = ["FocusedError", "__version__", "open_store"]


def open_store(address: str | PathLike[str]) -> "StoreReader":
    """Open a store for reading, whether or not a crawl is running on it."""
    from focused.service.reader import StoreReader  # here, so that every command need not load it

    return StoreReader(fspath(address))
