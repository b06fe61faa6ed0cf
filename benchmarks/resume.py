"""Seconds from the command to its first page, with five million links queued and none of the store in memory."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from testweb import FOCUSED, focused

from focused.demo.server import Answer, Site

# On 5,000 hosts, in random order as in a crawl. They score below 0, so none is fetched.
FILL = """WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 5000000)
INSERT INTO evidence (topic, key, host, score, bonus, waiting, data)
SELECT 'bird', n, '127.9.0.1:' || abs(random()) % 5000, -1 - abs(random() % 1000000) / 1e6, 0, 1, x'' FROM numbers;
INSERT INTO queue (key, url, host, kind, state, depth, attempts, redirects)
SELECT key, 'http://' || host || '/' || key, host, 'page', 'queued', 1, 0, 0 FROM evidence WHERE score < 0"""


def main() -> None:
    was_asked = Event()

    def answer(asked) -> Answer:
        if asked.path != "/robots.txt":
            was_asked.set()
        return Answer(f'<title>bird {asked.path}</title><a href="{asked.path}a">bird</a>')

    with TemporaryDirectory() as store:
        command = ["crawl", "--keywords", "bird", "--seeds", Site(answer).origin, "--store", store, "--delay", "0"]
        focused(*command, "--max-pages", 3)
        with closing(sqlite3.connect(file := Path(store, "store.sqlite"))) as database:
            database.executescript(f"PRAGMA cache_size = -2000000; {FILL}")
        with file.open("rb") as opened:
            os.fsync(opened.fileno())
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        was_asked.clear()
        began = time.monotonic()
        with subprocess.Popen([FOCUSED, *command]) as crawl:
            print(f"{time.monotonic() - began:.1f} s" if was_asked.wait(300) else "no page was fetched")
            crawl.kill()


if __name__ == "__main__":
    main()
