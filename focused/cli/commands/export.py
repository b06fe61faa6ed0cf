"""`focused export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from focused.cli.common import StoreOption, TopicOption, reading
from focused.records.errors import FocusedError


def export(
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Its ending gives the format: .jsonl, .csv, .parquet, .md, .warc[.gz]. - prints JSON lines.",
        ),
    ],
    store: StoreOption = None,
    topic: TopicOption = None,
    everything: Annotated[bool, Option("--all", help="Pages that are not relevant too.")] = False,
    items: Annotated[bool, Option("--items", help="The items of per-site spiders, instead of pages.")] = False,
    media: Annotated[
        bool, Option("--media", help="The pages' images, audio and video, as a .zip, instead of pages.")
    ] = False,
) -> None:
    """Write the relevant pages to a file, best first."""
    from focused.export.formats import write_rows
    from focused.export.pages import write_pages
    from focused.export.rows import is_private, item_fields, item_rows
    from focused.features.media.export import write_media

    if items and media:
        raise FocusedError("give --items or --media, not both")
    if output.suffix.lower() == ".zip" and not media:
        raise FocusedError(f"{output} would be an archive of images, audio and video: give --media for that")
    with reading(store) as db:
        if media:
            count = write_media(output, db, topic, everything)
        elif items:
            count = write_rows(output, item_rows(db), item_fields(db), is_private(db))
        else:
            count = write_pages(output, db, topic, everything)
    print(f"Wrote {count:,} {'files' if media else 'items' if items else 'pages'} to {output}", file=sys.stderr)
