"""The demo: the real spider, twice, on the same web with the same budget."""

import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from rich.console import Console

from focused.demo.web import TOPIC, DemoWeb
from focused.records.errors import FocusedError
from focused.store import Store

_PAGES = 90
_BAR_WIDTH = 30


def run_demo(folder: Path) -> None:
    console = Console(highlight=False, markup=False, soft_wrap=True)
    with closing(DemoWeb()) as web:
        on_topic = sum(article.subject == TOPIC for article in web.articles)
        console.print(
            f"Serving {len(web.articles)} articles and {len(web.lists)} lists of them, in English and Chinese, "
            f"on 127.0.0.1. {on_topic} articles are about birds."
        )
        console.print(f"Each crawl may fetch {_PAGES} pages.\n")
        for name, flags in (("breadth-first", ["--strategy", "breadth-first"]), ("focused", [])):
            found = _crawl(web, folder / name, flags)
            filled = round(_BAR_WIDTH * found / on_topic)
            bar = "█" * filled + "░" * (_BAR_WIDTH - filled)
            result = f"{found} of {on_topic} bird articles, by way of {web.served.count(None)} lists"
            console.print(f"{name:<14} {bar} {result}", style="green" if not flags else "")
    program, store = shlex.quote(_program()), shlex.quote(str(folder / "focused"))
    console.print("\nLook at what it found:", style="bold")
    console.print(f"  {program} search --store {store} plumage")
    console.print(f"  {program} export --store {store} --output birds.csv")
    console.print("\nOpen the crawl in the dashboard, at http://127.0.0.1:8000/ once this runs:", style="bold")
    console.print(f"  {program} serve --store {store}")


def _crawl(web: DemoWeb, store: Path, flags: list[str]) -> int:
    """How many bird articles the server sent."""
    if Store.exists(store):  # the last demo's: its ports are gone
        shutil.rmtree(store)
    web.served.clear()
    seeds = ",".join(site.origin for site in web.sites[:2])
    command = [sys.executable, "-m", "focused", "crawl", TOPIC, "--seeds", seeds, "--store", str(store)]
    done = subprocess.run(
        [*command, "--max-pages", str(_PAGES), "--delay", "0.02", *flags], capture_output=True, text=True
    )
    if done.returncode:
        raise FocusedError(f"the demo's crawl failed: {done.stderr.strip().splitlines()[-1]}")
    return sum(article is not None and article.subject == TOPIC for article in web.served)


def _program() -> str:
    """As the user can type it: `make demo` does not put it on the PATH."""
    return "focused" if shutil.which("focused") or Path(sys.argv[0]).name != "focused" else sys.argv[0]
