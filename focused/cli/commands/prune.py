"""`focused prune`."""

import sys

from focused.cli.common import StoreOption
from focused.service.stores import free_space


def prune(store: StoreOption = None) -> None:
    """Free space in a store.

    It drops the raw bodies and media of off-topic pages, and the content of old versions.
    Text, links, verdicts and validators stay, so the crawl continues and refreshes as before.
    """
    bodies, versions, before, after = free_space(store)
    sizes = f"{before / 1e6:,.1f} MB to {after / 1e6:,.1f} MB"
    print(f"Dropped {bodies:,} bodies and {versions:,} old versions: {sizes}", file=sys.stderr)
