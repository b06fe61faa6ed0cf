"""`focused hubs`."""

import sys
from typing import Annotated, Literal

from typer import Option

from focused.cli.common import JsonOption, StoreOption, TopicOption
from focused.language.display import json_line, printable
from focused.service.stores import reading


def hubs(
    store: StoreOption = None,
    topic: TopicOption = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="How many of each.")] = 10,
    method: Annotated[
        Literal["salsa", "hits"], Option(case_sensitive=False, help="HITS keeps to the most densely linked group.")
    ] = "salsa",
    urls: Annotated[bool, Option("--urls", help="Print only the URLs, as --seeds takes them.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List a crawl's best hubs and authorities.

    A hub links to many relevant pages, and an authority has links from many hubs.
    """
    from focused.service.hubs import hub_rows

    with reading(store) as db:
        rows = list(hub_rows(db, topic, method, limit))
    if not rows:
        print("No stored page links to a relevant one.", file=sys.stderr)
    elif urls:
        print(*dict.fromkeys(row["url"] for row in rows), sep="\n")
    elif as_json:
        print(*map(json_line, rows), sep="\n")
    else:
        print(f"{'':<9}  score  links")
        for row in rows:
            print(printable(f"{row['role']:<9}  {row['score']:.3f}  {row['links']:>5}  {row['url']}  {row['title']}"))
