"""`focused evaluate`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from focused.cli.common import JsonOption, StoreOption, TopicOption
from focused.language.display import json_line, printable
from focused.service.stores import one_topic, reading


def evaluate(
    store: StoreOption = None,
    topic: TopicOption = None,
    strategy: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Names or dotted paths, with options as shark:delta=0.3. By default all."),
    ] = None,
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="Which URLs are relevant. By default the classifier says.")
    ] = None,
    start: Annotated[
        Literal["own", "near", "far"],
        Option(case_sensitive=False, help="The topic's own seeds and others like them, or seeds on or off the topic."),
    ] = "own",
    rounds: Annotated[int, Option(metavar="N", min=1, max=1000, help="How many seed sets.")] = 3,
    max_pages: Annotated[
        int | None, Option(metavar="N", min=1, help="Pages in each replay. By default twice the relevant ones.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the curves to a .png, .svg or .pdf.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Compare strategies by replaying them over a stored crawl. It fetches nothing, and leaves the store as it is."""
    from focused.evaluation import report
    from focused.evaluation.comparison import compare
    from focused.service.topics import stored_topic
    from focused.topics.lists import read_labels

    if plot:
        report.check_plot_file(plot)
    truth = read_labels(labels) if labels else None
    with reading(store) as db:
        chosen = stored_topic(db, one_topic(db, topic))
        found = compare(db, chosen, strategy or (), truth, start, rounds, max_pages, _announce)
    print("\n".join(map(json_line, report.json_rows(found))) if as_json else printable(report.table(found)))
    if plot:
        report.plot(found, plot)


def _announce(strategy: str) -> None:
    print(f"Replaying {strategy}", file=sys.stderr)
