"""`focused deals`."""

import sys
import time
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from focused.cli.common import JsonOption, StoreOption, TopicOption
from focused.language.display import json_line, printable
from focused.records.errors import FocusedError
from focused.service.stores import reading

_SHOWN = 20


def deals(
    query: Annotated[list[str] | None, Argument(metavar="QUERY", help="Words of a name, brand or category.")] = None,
    store: StoreOption = None,
    topic: TopicOption = None,
    category: Annotated[str, Option(metavar="TEXT", help="Only categories with these words.")] = "",
    currency: Annotated[str, Option(metavar="CODE", help="Only prices in this currency.")] = "",
    min_price: Annotated[str, Option(metavar="AMOUNT", help="The lowest price, such as 50 or 500元.")] = "",
    max_price: Annotated[str, Option(metavar="AMOUNT", help="The highest price, such as 80 or $80.")] = "",
    drops: Annotated[bool, Option("--drops", help="Only prices that fell in the last 7 days, latest first.")] = False,
    everything: Annotated[bool, Option("--all", help="Offers that are off the topic too.")] = False,
    tolerance: Annotated[
        float | None, Option(metavar="SHARE", help="How far a price may stray in the screen. By default 0.5.")
    ] = None,
    limit: Annotated[int | None, Option(min=1, metavar="N", help=f"By default {_SHOWN}, or all as data.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write a file, in a format of `focused export`.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Rank a crawl's offers by their real discount.

    A price is held against its own past, and against the other shops.
    """
    from focused.export.formats import write_rows
    from focused.export.rows import is_private
    from focused.features.deals.catalogue import Search, load_deals
    from focused.features.deals.rows import DEAL_FIELDS, deal_row
    from focused.features.deals.screen import DEFAULT_TOLERANCE

    if tolerance is not None and not 0.01 <= tolerance <= 10:
        raise FocusedError(f"--tolerance is a share from 0.01 to 10, such as 0.5, not {tolerance:g}")
    now, search = time.time(), Search(" ".join(query or ()), category, currency, min_price, max_price, drops)
    search.apply([], now)  # a mistake is named before a large store is read
    with reading(store) as db:
        known = load_deals(db, now, topic, everything, tolerance or DEFAULT_TOLERANCE)
        private = is_private(db)
    found = search.apply(known, now)
    shown = found[: limit or (None if output or as_json else _SHOWN)]
    if output:
        count = write_rows(output, map(deal_row, shown), DEAL_FIELDS, private)
        print(f"Wrote {count:,} offers to {output}", file=sys.stderr)
        return
    for row in map(deal_row, shown):
        print(json_line(row) if as_json else printable(_for_people(row)))
    if not known:
        hint = "`focused crawl --spider deals` collects them" + ("" if everything else ", and --all shows any topic's")
        print(f"No offers: {hint}.", file=sys.stderr)
    elif not as_json:
        print(f"{len(shown):,} of {len(found):,} matching offers", file=sys.stderr)


def _for_people(row: dict[str, Any]) -> str:
    from focused.features.deals.rows import money

    is_no_deal = row["discount"] is None or "stale" in row["flags"] or row["availability"] == "out_of_stock"
    change = "?" if is_no_deal else f"{round(-100 * row['discount']):+d}%"
    price = " ".join(filter(None, [money(row["price"], row["currency"]), row["promotion"]]))
    return f"{change:>5}  {row['name']}  {price}\n       {'; '.join(row['reasons'])}\n       {row['url']}\n"
