"""A focused web crawler. docs/api.md lists the public names."""

from collections.abc import Mapping
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from focused.records.errors import FocusedError

# These are imported on use, so that no command waits for what it does not need.
if TYPE_CHECKING:
    from focused.scrapy_ext.addon import Addon
    from focused.service.reader import StoreReader

__version__ = "0.1.0"
__all__ = ["Addon", "FocusedError", "__version__", "crawl", "open_store"]


def open_store(address: str | PathLike[str]) -> "StoreReader":
    """Open a store, whether or not a crawl is running on it."""
    from focused.service.reader import StoreReader

    return StoreReader(fspath(address))


def crawl(
    topic: str | PathLike[str] | None = None,
    *,
    spider: str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: bool = True,
    **arguments: Any,
) -> "StoreReader":
    """Crawl to the end, and return the open store. The arguments are a topic's fields and a run's options."""
    from focused.service.foreground import crawl_and_open

    return crawl_and_open(arguments | {"topic": topic}, spider, settings or {}, progress)


def __getattr__(name: str) -> Any:
    if name == "Addon":
        from focused.scrapy_ext.addon import Addon

        return Addon
    raise AttributeError(f"module 'focused' has no attribute {name!r}")
