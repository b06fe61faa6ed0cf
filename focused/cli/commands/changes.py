"""`focused changes`."""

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
    topic: TopicOption = None,
    everything: Annotated[bool, Option("--all", help="Pages that are not relevant too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the relevant pages that are new, changed or gone."""
    from focused.service.events import read_events
    from focused.service.moments import parse_moment

    start = parse_moment(since) if since else 0.0
    with opened(store) as source:
        for event in read_events(source, since=start, topic=topic, relevant_only=not everything):
            row = event.row()
            print(json_line(row) if as_json else printable("{at}  {change:<7}  {url}  {title}".format_map(row)))
