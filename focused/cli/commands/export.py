"""`focused export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from focused.cli.common import StoreOption, TopicOption, reading


def export(
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Its ending gives the format: .jsonl, .csv, .parquet, .md, .warc[.gz].",
        ),
    ],
    store: StoreOption = None,
    topic: TopicOption = None,
    everything: Annotated[bool, Option("--all", help="Pages that are not relevant too.")] = False,
    items: Annotated[bool, Option("--items", help="The items of per-site spiders, instead of pages.")] = False,
) -> None:
    """Write the relevant pages to a file, best first."""
    from focused.export.formats import write_rows
    from focused.export.pages import write_pages
    from focused.export.rows import best_pages, item_fields, item_rows

    with reading(store) as db:
        if items:
            count = write_rows(output, item_rows(db), item_fields(db))
        else:
            count = write_pages(output, best_pages(db, topic, everything))
    print(f"Wrote {count:,} {'items' if items else 'pages'} to {output}", file=sys.stderr)
