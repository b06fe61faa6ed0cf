"""`focused links`."""

import sys
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated

from typer import Option

from focused.cli.common import JsonOption, StoreOption
from focused.language.display import json_line, printable
from focused.service.stores import reading


def links(
    store: StoreOption = None,
    broken: Annotated[bool, Option("--broken", help="Only links that were tried, and lead to no page.")] = False,
    topic: Annotated[
        str | None, Option("--topic", metavar="NAME", help="Only links on this topic's relevant pages.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write a .jsonl, .csv or .parquet file instead.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the links on the stored pages, or only the dead ones."""
    from focused.export.formats import write_rows
    from focused.export.rows import is_private
    from focused.service.links import LINK_FIELDS, link_rows

    with reading(store) as db:
        rows = link_rows(db, topic, broken)
        if broken:
            rows = iter(sorted(rows, key=itemgetter("url", "page")))
        if output:
            count = write_rows(output, rows, LINK_FIELDS, is_private(db))
            print(f"Wrote {count:,} links to {output}", file=sys.stderr)
        elif as_json:
            sys.stdout.writelines(f"{json_line(row)}\n" for row in rows)
        else:
            heading, entry = (
                ("{url}  {problem}", "  on {page}  {anchor}") if broken else ("{page}", "  {url}  {anchor}")
            )
            for title, group in groupby(rows, heading.format_map):
                print(printable("\n".join([title, *(entry.format_map(row).rstrip() for row in group)])))
