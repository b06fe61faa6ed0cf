"""`focused demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option


def demo(
    folder: Annotated[Path, Option(metavar="FOLDER", help="Where the demo's stores go.")] = Path("crawls/demo"),
) -> None:
    """Crawl a small built-in web, focused and breadth-first, and compare."""
    from focused.demo.show import run_demo

    run_demo(folder)
