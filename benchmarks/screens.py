"""How long each screen of the dashboard takes on a large store.

A real crawl of the generated web of scale.py gives the first pages, and copies of their rows fill the store up.
"""

import argparse
import json
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from scale import HOSTS, WORDS, page
from testweb import FOCUSED, focused

from focused.crawling.crawl import Crawl
from focused.records.entry import Kind
from focused.records.outcome import Outcome, Result
from focused.records.page import Download
from focused.records.reasons import HTTP, INTERRUPTED
from focused.store import Store
from focused.topics.plan import make_plan

CRAWLED = 1000
SHIFTED = {"key", "parent", "copy_of", "title_key"}  # the other copies' keys differ in their low bits
COUNTED = {"number", "sequence"}


def crawl(folder: Path) -> None:
    topic = {"name": "big", "keywords": WORDS[-5:], "seeds": f"http://{HOSTS[0]}:1/0", "delay": 0, "store": str(folder)}
    with Store.open(folder, create=True) as store:
        run = Crawl(store, make_plan(topic))
        while run.pages < CRAWLED:
            if run.needs_maintenance():
                run.maintain()
            if entry := run.next():
                outcome = Outcome(entry, Result.FAILED, HTTP(404))
                if entry.kind == Kind.PAGE:
                    body = page(int(entry.url.rpartition("/")[2]), 1)
                    download = Download(entry.url, 200, {"content-type": "text/html"}, body)
                    outcome = Outcome(entry, Result.FETCHED, download=download, analysis=run.analyser.analyse(download))
                run.record([outcome])
        run.close(INTERRUPTED)


def multiply(folder: Path, times: int) -> None:
    with closing(sqlite3.connect(folder / "store.sqlite")) as db, db:
        db.execute("PRAGMA cache_size = -1000000")
        db.execute("CREATE TEMP TABLE n (i INTEGER)")
        db.executemany("INSERT INTO n VALUES (?)", zip(range(1, times)))
        for table in ("queue", "evidence", "pages", "features", "versions", "verdicts"):
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = [
                f'"{name}" + i' + f" * {CRAWLED}" * (name in COUNTED) if name in SHIFTED | COUNTED else f'"{name}"'
                for name in names
            ]
            db.execute(f"INSERT INTO {table} SELECT {', '.join(values)} FROM {table} CROSS JOIN n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="keep the store here, and use it again")
    args = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = args.folder or Path(temporary)
        if not Store.exists(store := folder / "big"):
            crawl(store)
            multiply(store, args.pages // CRAWLED)
            focused("search", "--store", store, WORDS[-1])  # it builds the index
        command = [FOCUSED, "serve", "--folder", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                measure(re.search(r"http://[^/]+", server.stdout.readline())[0])
            finally:
                server.terminate()


def measure(origin: str) -> None:
    def seconds(path: str) -> float:
        began = time.monotonic()
        opener.open(origin + path).read()
        return round(time.monotonic() - began, 2)

    opener = build_opener(ProxyHandler({}))
    status = json.load(opener.open(f"{origin}/api/crawls/big"))
    print({name: status[name] for name in ("fetched", "relevant", "queued")})
    one = json.load(opener.open(f"{origin}/api/crawls/big/pages"))[0]["id"]
    tabs = ["", "/search", f"/search?q={WORDS[0]}", f"/search?q={WORDS[-1]}&only=1", "/review", "/answers", "/changes"]
    for path in ["/", *(f"/crawls/big{tab}" for tab in [*tabs, "/export", "/topic", f"/pages/{one}"])]:
        first, began = seconds(path), time.monotonic()
        while b"counting.js" in opener.open(origin + path).read():
            time.sleep(0.5)
        waited, later = time.monotonic() - began, [seconds(path) for _ in range(3)]
        print(f"{path:44} first {first} s, whole after {first + waited:.1f} s, then {median(later)} s")


if __name__ == "__main__":
    main()
