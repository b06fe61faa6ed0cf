"""`focused forms`."""

import sys
from typing import Annotated, Any

from typer import Option

from focused.cli.common import JsonOption, StoreOption, TopicOption
from focused.language.display import json_line, printable
from focused.service.stores import reading


def forms(
    store: StoreOption = None,
    topic: TopicOption = None,
    queries: Annotated[bool, Option("--queries", help="Show each query that was sent, and what it brought.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the searchable databases that a crawl found. `crawl --fill-forms` searches them."""
    from focused.features.forms.rows import form_rows

    with reading(store) as db:
        rows = form_rows(db, topic)
    if not rows:
        print("No stored page has a search form.", file=sys.stderr)
    for row in rows:
        print(json_line(row) if as_json else printable(_for_people(row, queries)))


def _for_people(row: dict[str, Any], shows_queries: bool) -> str:
    asked = [each for each in row["fields"] if each["type"] not in ("hidden", "submit", "image", "button", "reset")]
    lines = [
        f"{row['method']} {row['action'] or 'to a script'}",
        f"  found on    {row['page']}",
        f"  fields      {', '.join(each['label'] or each['name'] for each in asked)}",
        f"  its host    {row['relevant_on_host']} relevant pages",
    ]
    if row["refusal"]:
        lines.append(f"  never sent  {row['refusal']}")
    if queries := row["queries"]:
        new, relevant = (sum(query[name] for query in queries) for name in ("new", "new_relevant"))
        lines.append(f"  queries     {len(queries)}, with {new} results, {relevant} of them relevant")
    for query in queries if shows_queries else ():
        filling = ", ".join(f"{name}={value}" for name, value in query["filling"].items()) or "as it stands"
        counts = f"{query['results']} results, {query['new']} new, {query['new_relevant']} new and relevant"
        reply = counts if query["reply"] == "results" else query["reason"] or query["reply"] or "not sent yet"
        lines.append(f"    {filling}: {reply}")
    if row["closed_because"]:
        lines.append(f"  stopped     {row['closed_because']}")
    return "\n".join([*lines, ""])
