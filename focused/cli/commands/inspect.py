"""`focused inspect`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

from focused.cli.common import JsonOption
from focused.cli.flags import with_switches
from focused.language.display import json_line, printable
from focused.records.errors import FocusedError
from focused.service.reports import reports

_TEXT_SHOWN, _LINKS_SHOWN = 600, 10
_SHOWN_APART = ("title", "url", "verdict", "text", "markdown", "hash", "links", "items")


@with_switches(report.inspect_flag for report in reports())
def inspect(
    sources: Annotated[list[str], Argument(metavar="FILE_OR_URL", help="Saved pages or URLs.")],
    topic: Annotated[
        str | None,
        Option("--topic", metavar="TOPIC", help="Judge by this topic: a file, a ready one, or one in --store."),
    ] = None,
    store: Annotated[
        str | None, Option("--store", metavar="STORE", help="Judge by what this store's crawl has learned.")
    ] = None,
    spider: Annotated[str | None, Option(metavar="NAME", help="Show the items that this spider makes of it.")] = None,
    as_json: JsonOption = False,
    **switches: Any,
) -> None:
    """Show what the crawler sees in a page, and how it judges it."""
    from focused.service.inspection import Fetched, Inspector

    def fetch(urls: list[str]) -> Fetched:
        from focused.cli.fetch_once import fetch_once

        return fetch_once(urls, {name: value for flag in flags for name, value in flag.fields.items()})

    flags = [flag for report in reports() if (flag := report.inspect_flag) and switches[flag.name]]
    items = _items_by(spider) if spider else None
    inspector = Inspector(sources, topic, store, fetch)
    problems = []
    for source in sources:
        try:
            row = inspector.describe(source, items)
        except FocusedError as error:
            problems.append(str(error))
        else:
            print(json_line(row) if as_json else printable(_for_people(row)))
    if problems:
        raise FocusedError("; ".join(problems))


def _items_by(name: str) -> Callable[[Any], list[dict[str, Any]]]:
    from focused.cli.try_spider import items_of
    from focused.scrapy_ext.running import find_spider

    return partial(items_of, find_spider(name)[0])


def _for_people(row: dict[str, Any]) -> str:
    lines = [row["title"] or "(no title)", row["url"], ""]
    if verdict := row["verdict"]:
        answer = "relevant" if verdict["relevant"] else "not relevant"
        reasons = ", ".join(f"{reason['word']} {reason['weight']:+.3f}" for reason in verdict["reasons"])
        lines += [f"verdict    {answer} to {verdict['topic']}, score {verdict['score']:.2f}", f"reasons    {reasons}"]
    for name, value in row.items():
        if value and name not in (*_SHOWN_APART, *(each.finds for each in reports())):
            lines.append(f"{name:<10} {', '.join(map(str, value)) if isinstance(value, list) else value}")
    lines += [report.line(each) for report in reports() if report.finds for each in row[report.finds][:_LINKS_SHOWN]]
    if "items" in row:
        lines += [f"item       {json_line(item)}" for item in row["items"]] or [
            "item       none: the rules find nothing"
        ]
    text = " ".join(row["text"].split())
    lines += [
        f"text       {text[:_TEXT_SHOWN]}{'…' if len(text) > _TEXT_SHOWN else ''}",
        f"links      {len(row['links'])}",
    ]
    lines += [f"  {link['anchor'][:50]}  {link['url']}" for link in row["links"][:_LINKS_SHOWN]]
    return "\n".join([*lines, ""])
