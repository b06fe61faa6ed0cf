"""`focused copy`."""

import sys
from typing import Annotated

from typer import Argument


def copy(
    source: Annotated[str, Argument(metavar="STORE", help="A folder or a postgresql:// address.")],
    target: Annotated[str, Argument(metavar="NEW_STORE", help="A new folder, or an empty database.")],
) -> None:
    """Copy a whole store, between SQLite and PostgreSQL too."""
    from focused.store import Store
    from focused.store.copying import copy_store

    with Store.open(source) as old, Store.open(target, create=True) as new:
        print(f"Copied {copy_store(old, new):,} pages to {new.name}", file=sys.stderr)
