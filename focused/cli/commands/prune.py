"""`focused prune`."""

import sys

from focused.cli.common import StoreOption, store_address


def prune(store: StoreOption = None) -> None:
    """Free space in a store.

    It drops the raw bodies and media of off-topic pages, and the content of old versions.
    Text, links, verdicts and validators stay, so the crawl continues and refreshes as before.
    """
    from focused.store import Store
    from focused.store.pruning import prune_store

    with Store.open(store_address(store)) as opened:
        before = opened.size()
        bodies, versions = prune_store(opened)
        sizes = f"{before / 1e6:,.1f} MB to {opened.size() / 1e6:,.1f} MB"
    print(f"Dropped {bodies:,} bodies and {versions:,} old versions: {sizes}", file=sys.stderr)
