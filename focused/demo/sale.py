"""The deals demo: three days of prices in five shops. `python -m focused.demo.sale` only serves the shops."""

import shlex
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

from focused.demo.shops import LAST_DAY, SHOPS, DemoShops
from focused.records.errors import FocusedError
from focused.store import Store


def run_sale(folder: Path) -> None:
    store = folder / "deals"
    if Store.exists(store):  # the last demo's: its ports are gone
        shutil.rmtree(store)
    with closing(DemoShops()) as shops:
        print(f"Looking for headphones in {len(SHOPS)} shops on 127.0.0.1.", flush=True)
        seeds = ",".join(site.origin for site in shops.sites)
        _focused(store, "crawl", "--spider", "deals", "--keywords", "headphones,耳机", "--seeds", seeds, "--delay", "0")
        for day in range(1, LAST_DAY + 1):
            shops.day = day
            print("The shops change their prices; revisiting.", flush=True)
            _focused(store, "refresh", "--all", "--delay", "0")
    print(f"\n{_focused(store, 'deals', '--limit', '4')}", end="")
    print(f"See them all:\n  focused deals --limit 50 --store {shlex.quote(str(store))}")
    print("Open them in the dashboard, at http://127.0.0.1:8000/ once this runs:")
    print(f"  focused serve --store {shlex.quote(str(store))}")


def _focused(store: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "focused", *arguments, "--store", str(store)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise FocusedError(f"the demo's {arguments[0]} failed: {done.stderr.strip().splitlines()[-1]}")
    return done.stdout


if __name__ == "__main__":
    with closing(DemoShops()) as served, suppress(KeyboardInterrupt):
        for shop, site in zip(SHOPS, served.sites, strict=True):
            print(site.origin, shop.name, flush=True)
        Event().wait()
