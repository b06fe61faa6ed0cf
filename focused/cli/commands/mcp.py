"""`focused mcp`."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from focused.cli.flags import as_arguments, with_flags
from focused.records.extras import require_extra


@with_flags(["allowed_networks"])
def mcp(
    store: Annotated[str | None, Option("--store", metavar="STORE", help="Serve this store alone.")] = None,
    folder: Annotated[
        Path, Option("--folder", metavar="FOLDER", help="Where the stores are, and where new ones go.")
    ] = Path("crawls"),
    **flags: Any,
) -> None:
    """Let an agent crawl and search, by the Model Context Protocol on standard input and output."""
    require_extra("mcp", "focused mcp")
    from focused.mcp.server import serve
    from focused.mcp.tools import Tools
    from focused.service.crawls import Crawls

    with closing(Crawls(folder, store, create=True)) as crawls, suppress(KeyboardInterrupt):
        serve(Tools(crawls, as_arguments(flags).get("allowed_networks", [])))
