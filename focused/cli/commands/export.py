"""`focused export`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from focused.cli.common import StoreOption, TopicOption
from focused.cli.flags import with_switches
from focused.records.errors import FocusedError
from focused.service.reports import reports
from focused.service.stores import reading


@with_switches(report.export_flag for report in reports())
def export(
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Its ending gives the format: .jsonl, .csv, .parquet, .md, .warc[.gz]. - prints JSON lines."
            " FOLDER/ gets a Markdown file for each page.",
        ),
    ],
    store: StoreOption = None,
    topic: TopicOption = None,
    everything: Annotated[bool, Option("--all", help="Pages that are not relevant too.")] = False,
    items: Annotated[bool, Option("--items", help="The items of per-site spiders, instead of pages.")] = False,
    chunk_size: Annotated[
        int | None, Option(metavar="N", help="Rows of at most N characters of Markdown, instead of whole pages.")
    ] = None,
    min_score: Annotated[
        float | None, Option(metavar="SCORE", min=0, max=1, help="Only pages that score this.")
    ] = None,
    site: Annotated[list[str] | None, Option(metavar="DOMAINS", help="Only these and their subdomains.")] = None,
    language: Annotated[list[str] | None, Option(metavar="CODES", help="Only these, such as zh,en.")] = None,
    page_type: Annotated[list[str] | None, Option(metavar="TYPES", help="Only these, such as article,thread.")] = None,
    since: Annotated[str | None, Option(metavar="WHEN", help="Fetched on or after this day, or within 7d.")] = None,
    until: Annotated[str | None, Option(metavar="WHEN", help="Fetched on or before this day.")] = None,
    published_since: Annotated[str | None, Option(metavar="WHEN", help="Published on or after this day.")] = None,
    published_until: Annotated[str | None, Option(metavar="WHEN", help="Published on or before this day.")] = None,
    **switches: Any,
) -> None:
    """Write the relevant pages to a file, best first."""
    from focused.service.export import write_chunks, write_files, write_items, write_pages
    from focused.service.selection import Selection

    dates = since, until, published_since, published_until
    selection = Selection(topic, everything, min_score, site or [], language or [], page_type or [], *dates)
    path, is_folder = Path(output), output.endswith(("/", os.sep)) or Path(output).expanduser().is_dir()
    flags = {report: flag for report in reports() if (flag := report.export_flag)}
    chosen = [report for report, flag in flags.items() if switches[flag.name]]
    others = ["--items"] * items + [f"--{flags[report].name}" for report in chosen]
    shapes = ["--chunk-size"] * (chunk_size is not None) + ["a folder as --output"] * is_folder
    filters = [f"--{name.replace('_', '-')}" for name in selection.filters()] if others else []
    if len(names := others + shapes + filters) > 1:
        raise FocusedError(f"give {' or '.join(names[:2])}, not both")
    for report, flag in flags.items():
        if path.suffix.lower() == flag.ending and report not in chosen and not is_folder:
            raise FocusedError(f"{output} would not hold pages: give --{flag.name} for a {flag.ending} file")
    with reading(store) as db:
        if chosen:
            count, noun = chosen[0].export(path, db, topic, everything), flags[chosen[0]].noun
        elif items:
            count, noun = write_items(path, db), "items"
        elif chunk_size is not None:
            count, noun = write_chunks(path, db, selection, chunk_size), "chunks"
        elif is_folder:
            written = write_files(path, db, selection)
            count, noun = written.count, "pages"
            if written.removed:
                print(f"Removed {written.removed:,} files whose pages no longer belong there", file=sys.stderr)
            for edited in written.edited:
                print(f"Left {edited} as it is, since it was edited", file=sys.stderr)
        else:
            count, noun = write_pages(path, db, selection), "pages"
    print(f"Wrote {count:,} {noun} to {output}", file=sys.stderr)
