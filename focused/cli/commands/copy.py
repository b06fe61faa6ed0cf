"""`focused copy`."""

import sys
from typing import Annotated

from typer import Argument

from focused.service.stores import copy_to


def copy(
    source: Annotated[str, Argument(metavar="STORE", help="A folder or a postgresql:// address.")],
    target: Annotated[str, Argument(metavar="NEW_STORE", help="A new folder, or an empty database.")],
) -> None:
    """Copy a whole store, between SQLite and PostgreSQL too."""
    count, name = copy_to(source, target)
    print(f"Copied {count:,} pages to {name}", file=sys.stderr)
