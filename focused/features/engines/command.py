"""`focused seeds`."""

import sys
from typing import Annotated, Any

from typer import Argument, Option

from focused.cli.common import JsonOption
from focused.cli.flags import as_arguments, with_flags
from focused.cli.spiders import Settings, pairs
from focused.language.display import json_line, printable

_OF_THE_TOPIC = ("engines", "keywords", "examples", "negative_keywords", "threshold", "semantic")
_LIMITS = (
    "allowed_domains",
    "blocked_domains",
    "allowed_networks",
    "max_pages",
    "max_engine_requests",
    "max_time",
    "delay",
)


@with_flags(_OF_THE_TOPIC + _LIMITS)
def seeds(
    topic: Annotated[str | None, Argument(metavar="TOPIC", help="A topic file, or the name of a ready one.")] = None,
    limit: Annotated[int, Option(min=1, max=1000, metavar="N", help="How many seeds to propose.")] = 10,
    as_json: JsonOption = False,
    settings: Settings = None,
    **flags: Any,
) -> None:
    """Ask search engines for pages on a topic, and propose seeds.

    Each page is fetched and judged first. Save the output, and give the file to --seeds.
    """
    from focused.features.engines.proposals import propose_seeds

    rows = propose_seeds(as_arguments(flags) | {"topic": [topic] if topic else None}, limit, pairs(settings, "--set"))
    for row in rows:
        if as_json:
            print(json_line(row))
        else:  # a title is hostile, and in a list of seeds it could pass for one
            print(f"{row['url']}  {printable(row['title'][:80])}" if sys.stdout.isatty() else row["url"])
    if len(rows) < limit:
        print(f"Only {len(rows)} of the pages found are on the topic.", file=sys.stderr)
