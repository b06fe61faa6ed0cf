"""`focused export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from focused.cli.common import StoreOption, TopicOption, reading


def export(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="Its name gives the format: .jsonl or .csv.")
    ],
    store: StoreOption = None,
    topic: TopicOption = None,
    everything: Annotated[bool, Option("--all", help="Pages that are not relevant too.")] = False,
    items: Annotated[bool, Option("--items", help="The items of per-site spiders, instead of pages.")] = False,
) -> None:
    """Write the relevant pages to a file, best first."""
    from focused.export.formats import write_rows
    from focused.export.rows import PAGE_FIELDS, item_fields, item_rows, page_rows

    with reading(store) as db:
        if items:
            count = write_rows(output, item_rows(db), item_fields(db))
        else:
            count = write_rows(output, page_rows(db, topic, everything), PAGE_FIELDS)
    print(f"Wrote {count:,} {'items' if items else 'pages'} to {output}", file=sys.stderr)
