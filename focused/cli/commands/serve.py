"""`focused serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option


def serve(
    store: Annotated[
        str | None, Option("--store", metavar="STORE", help="Show this store alone, instead of those in --folder.")
    ] = None,
    folder: Annotated[
        Path, Option("--folder", metavar="FOLDER", help="Where the stores are, and where new ones go.")
    ] = Path("crawls"),
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback requires a token.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    token: Annotated[
        str | None,
        Option("--token", metavar="TOKEN", envvar="FOCUSED_TOKEN", help="By default one is made when it is required."),
    ] = None,
) -> None:
    """Start, watch, steer and search crawls in the browser."""
    from focused.dashboard.server import run_server
    from focused.service.crawls import Crawls

    with suppress(KeyboardInterrupt):
        run_server(Crawls(folder, store), host, port, token)
