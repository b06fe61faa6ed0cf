"""`focused diff`."""

import sys
from typing import Annotated

from typer import Argument, Option, echo, style

from focused.cli.common import JsonOption, StoreOption, typed_url
from focused.language.display import json_line, printable
from focused.service.stores import reading

_COLOURS = {"same": None, "removed": "red", "added": "green"}


def diff(
    url: Annotated[str, Argument(metavar="URL")],
    old: Annotated[int | None, Option("--from", metavar="N", help="A number from `focused versions`.")] = None,
    new: Annotated[int | None, Option("--to", metavar="N", help="By default the last change.")] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two versions of a page, word by word."""
    from focused.language.alignment import in_brackets
    from focused.service.versions import Versions

    with reading(store) as db:
        found = Versions.of_url(db, typed_url(url)).compare(old, new)
    if as_json:
        print(json_line(found.row()))
        return
    about = f"From version {found.old} to {found.new}" if found.old != found.new else f"Only version {found.new}"
    print(about + (":" if found.edits else ": the content is the same."), file=sys.stderr)
    for pieces in found.pieces():
        echo("".join(style(printable(in_brackets([each])), _COLOURS[each.kind]) for each in pieces) + "\n")
