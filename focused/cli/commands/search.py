"""`focused search`."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from focused.cli.common import JsonOption, StoreOption
from focused.language.display import json_line, printable
from focused.records.errors import FocusedError
from focused.service.stores import opened

if TYPE_CHECKING:
    from focused.service.search import SearchHit

_WORTH_MENTIONING = 1000  # pages to index


def search(
    query: Annotated[
        list[str] | None,
        Argument(metavar="QUERY", help='Words, "a phrase", -excluded, this OR that, site:example.org.'),
    ] = None,
    store: StoreOption = None,
    topic: Annotated[str | None, Option("--topic", metavar="NAME", help="Only pages relevant to this topic.")] = None,
    site: Annotated[str | None, Option(metavar="DOMAIN", help="Only this domain and its subdomains.")] = None,
    since: Annotated[str | None, Option(metavar="WHEN", help="Fetched on or after this day, or within 7d.")] = None,
    until: Annotated[str | None, Option(metavar="WHEN", help="Fetched on or before this day.")] = None,
    limit: Annotated[int, Option("--limit", metavar="N", min=1, max=10_000, help="How many results.")] = 10,
    rebuild: Annotated[bool, Option("--rebuild", help="Build the index again from the store.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Search the stored pages, in Chinese or English.

    Put a query that has a phrase or an exclusion in single quotes, so that the shell leaves it whole.
    """
    from focused.service.search import Filters, PageSearch

    if query is None and not (rebuild or site or since or until or topic):
        raise FocusedError("give a query")
    mentioned = False

    def mention(left: int) -> None:
        nonlocal mentioned
        if left >= _WORTH_MENTIONING and not mentioned:
            mentioned = True
            print(f"Indexing {left:,} pages. Later searches index only what is new.", file=sys.stderr)

    with opened(store) as source:
        engine = PageSearch(source, mention)
        if rebuild:
            print(f"Indexed {engine.index.searcher(rebuild=True).num_docs:,} pages.", file=sys.stderr)
            if query is None:
                return
        found = engine.search(" ".join(query or ()), Filters(topic, site, since, until), limit)
    if not found.hits:
        print("No page matches.", file=sys.stderr)
    elif not found.has_every_word:
        print("No page has every word; these have some.", file=sys.stderr)
    if as_json:
        sys.stdout.writelines(json_line(asdict(hit)) + "\n" for hit in found.hits)
    else:
        _show(found.hits)


def _show(hits: "list[SearchHit]") -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False, soft_wrap=True)
    for hit in hits:
        snippet = Text(printable(hit.snippet))
        for start, end in hit.highlights:
            snippet.stylize("bold yellow", start, end)
        title, url = Text(printable(hit.title or "(no title)"), "bold"), Text(printable(hit.url), "cyan")
        if hit.truncated:
            title.append(" (truncated)", "not bold")
        console.print(title, url, snippet, "", sep="\n")
