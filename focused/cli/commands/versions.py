"""`focused versions`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from focused.cli.common import JsonOption, StoreOption, typed_url
from focused.language.display import json_line, printable
from focused.service.stores import reading


def versions(
    url: Annotated[str, Argument(metavar="URL")],
    number: Annotated[int | None, Option("--version", metavar="N", help="Print this version, as Markdown.")] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE", help="Write a version: .md, .txt, .jsonl, .csv, or .html as it was sent."
        ),
    ] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the stored versions of a page, or read one."""
    from focused.service.versions import Versions

    with reading(store) as db:
        found = Versions.of_url(db, typed_url(url))
        if output:
            number = max(row["version"] for row in found.rows() if row["has_text"]) if number is None else number
            found.write(number, output)
            print(f"Wrote version {number} to {output}", file=sys.stderr)
        elif number is not None:
            print(json_line(found.row(number)) if as_json else printable(found.row(number)["markdown"]))
        else:
            for row in found.rows():
                note = "" if row["has_text"] or row["change"] == "gone" else "  (pruned)"
                print(json_line(row) if as_json else "{version:>3}  {at}  {change}".format_map(row) + note)
