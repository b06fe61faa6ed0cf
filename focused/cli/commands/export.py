"""`focused export`."""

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
    **switches: Any,
) -> None:
    """Write the relevant pages to a file, best first."""
    from focused.service.export import write_items, write_pages

    flags = {report: flag for report in reports() if (flag := report.export_flag)}
    chosen = [report for report, flag in flags.items() if switches[flag.name]]
    if len(names := ["--items"] * items + [f"--{flags[report].name}" for report in chosen]) > 1:
        raise FocusedError(f"give {' or '.join(names[:2])}, not both")
    for report, flag in flags.items():
        if output.suffix.lower() == flag.ending and report not in chosen:
            raise FocusedError(f"{output} would not hold pages: give --{flag.name} for a {flag.ending} file")
    with reading(store) as db:
        if chosen:
            count, noun = chosen[0].export(output, db, topic, everything), flags[chosen[0]].noun
        elif items:
            count, noun = write_items(output, db), "items"
        else:
            count, noun = write_pages(output, db, topic, everything), "pages"
    print(f"Wrote {count:,} {noun} to {output}", file=sys.stderr)
