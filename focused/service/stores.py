"""Finding, opening, copying and pruning stores. The command line loads this at its start, so the store loads on use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from focused.records.errors import FocusedError

if TYPE_CHECKING:
    from focused.store import Database, Store


def store_address(given: str | None) -> str:
    if given is not None:
        return given
    found = sorted(str(path.parent) for path in Path("crawls").glob("*/store.sqlite"))
    if len(found) != 1:
        raise FocusedError(f"give --store: crawls/ has {', '.join(found) or 'no store'}")
    return found[0]


def exists(address: str | Path) -> bool:
    from focused.store import Store

    return Store.exists(address)


def opened(address: str | None, create: bool = False) -> "Store":
    from focused.store import Store

    store = Store.open(store_address(address), create)
    try:
        _finish_migration(store)
    except BaseException:
        store.close()
        raise
    return store


def _finish_migration(store: "Store") -> None:
    """The store has migrated its tables. Reading the bodies takes more than it knows."""
    from focused.records.page import NO_SELECTORS
    from focused.store.readings import UNREAD

    with store.read() as db:
        if db.readings.reading() != UNREAD:
            return
    from focused.crawling.setup.rereading import read_again

    read_again(store.write, NO_SELECTORS)


@contextmanager
def reading(address: str | None) -> Iterator["Database"]:
    with opened(address) as store, store.read() as db:
        yield db


def one_topic(db: "Database", name: str | None) -> str:
    names = db.topics.names(name)
    if len(names) != 1:
        raise FocusedError(f"give --topic: the store has {', '.join(names) or 'none'}")
    return names[0]


def copy_to(source: str, target: str) -> tuple[int, str]:
    """Return the number of pages, and the new store's name without its password."""
    from focused.store.copying import copy_store

    with opened(source) as old, opened(target, create=True) as new:
        return copy_store(old, new), new.name


def free_space(address: str | None) -> tuple[int, int, int, int]:
    """Return how many bodies and old versions were dropped, and the bytes in use before and after."""
    from focused.store.pruning import prune_store

    with opened(address) as store:
        before = store.size()
        return *prune_store(store), before, store.size()
