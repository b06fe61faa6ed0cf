"""`focused changes`."""

import time
from datetime import UTC, datetime
from typing import Annotated

from typer import Option

from focused.cli.common import JsonOption, StoreOption, TopicOption, reading
from focused.language.display import printable
from focused.records.errors import FocusedError
from focused.topics.options import parse_duration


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
    from focused.export.formats import json_line

    start, last = _moment(since) if since else 0.0, 0
    with reading(store) as db:
        topics = db.topics.names(topic)
        while batch := db.changes.after(last, 1000, start, with_noindex=False):
            last = batch[-1].sequence
            verdicts = [db.verdicts.get(name, {each.key for each in batch}) for name in topics]
            relevant = {key for of_topic in verdicts for key, verdict in of_topic.items() if verdict.relevant}
            for each in batch:
                if everything or each.key in relevant:
                    at = datetime.fromtimestamp(each.at, UTC).isoformat(timespec="seconds")
                    row = {
                        "sequence": each.sequence,
                        "at": at,
                        "change": each.change,
                        "url": each.url,
                        "title": each.title,
                    }
                    print(json_line(row) if as_json else printable(f"{at}  {each.change:<7}  {each.url}  {each.title}"))


def _moment(text: str) -> float:
    """A date without a zone is in local time."""
    try:
        return datetime.fromisoformat(text.strip()).timestamp()
    except ValueError:
        pass
    try:
        return time.time() - float(parse_duration(text))
    except ValueError:
        raise FocusedError(
            f"--since takes a time ago, such as 7d, or a date, such as 2026-03-01, not {text!r}"
        ) from None
