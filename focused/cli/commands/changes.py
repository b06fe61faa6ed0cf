"""`focused changes`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from focused.cli.common import JsonOption, StoreOption, TopicOption
from focused.language.display import json_line, printable
from focused.service.stores import opened


def changes(
    store: StoreOption = None,
    since: Annotated[
        str | None, Option(metavar="WHEN", help="A time ago, such as 12h or 7d, or a date, such as 2026-03-01.")
    ] = None,
    unseen: Annotated[bool, Option("--unseen", help="Only what came since this was last asked.")] = False,
    news: Annotated[bool, Option("--news", help="Without the old pages that the crawl has only reached.")] = False,
    topic: TopicOption = None,
    everything: Annotated[bool, Option("--all", help="Pages that are not relevant too.")] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write a file: .atom, .md, .jsonl, .csv or .parquet."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the relevant pages that are new, changed or gone, with the words that changed."""
    from focused.service.events import Wanted, read_events
    from focused.service.moments import parse_moment
    from focused.service.telling import unseen_events, write_events
    from focused.watch.digest import edit_lines

    wanted = Wanted(topic, not everything, news, since=parse_moment(since) if since else 0.0)
    with (
        opened(store) as source,
        unseen_events(source, wanted) if unseen else nullcontext(read_events(source, wanted)) as events,
    ):
        if output:
            print(f"Wrote {write_events(output, source, topic, events):,} changes to {output}", file=sys.stderr)
        for event in events:
            head = f"{event.at.isoformat()}  {event.kind:<7}  {event.url}  {event.title}"
            print(json_line(event.row()) if as_json else printable("\n    ".join([head, *edit_lines(event)])))
        sys.stdout.flush()  # what did not get out is not seen
