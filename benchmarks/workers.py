"""Four workers on one PostgreSQL store, against one: focus, faults, speed and the database's share of the cost."""

import argparse
import json
import os
import shlex
import signal
import subprocess
import sys
import time
import tomllib
from collections import Counter
from contextlib import closing
from itertools import product
from pathlib import Path
from statistics import fmean

from testweb import FOCUSED, TESTWEB, serve, some_seeds

sys.path.append(str(Path(__file__).parent.parent))

from tools.cluster import Postgres

WORKERS = 4


def start(postgres, server, count: int, seeds: str, *flags: object) -> tuple[str, list[subprocess.Popen]]:
    """The web answers slowly until all have joined, so that none has a head start."""
    import psycopg

    store = postgres.new_database()
    server.log.clear()
    latency, server.latency = server.latency, 2 if count > 1 else server.latency
    command = [FOCUSED, "crawl", "--store", store, "--seeds", seeds, "--processes", "0", *map(str, flags)]
    workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(count)]
    with psycopg.connect(store, autocommit=True) as database:
        while not database.execute("SELECT to_regclass('workers')").fetchone()[0]:
            time.sleep(0.1)
        while database.execute("SELECT count(*) FROM workers").fetchone()[0] < count:
            time.sleep(0.1)
    server.latency = latency
    return store, workers


def finish(workers: list[subprocess.Popen]) -> None:
    assert not any([worker.wait() for worker in workers]), "a worker failed"  # noqa: C419


def focus(postgres, server, args) -> dict:
    from judge import make_task

    links = {path: page.links() for path, page in server.pages.items()}
    topics, figures = tomllib.loads((TESTWEB / "topics.toml").read_text())["wiki"], {}
    for count in (1, WORKERS):
        found, repeats, gaps = [], 0, []
        for name, draw in product(args.only.split(",") if args.only else topics, range(args.rounds)):
            task = make_task(server.pages, links, name, topics[name], "near", draw)
            seeds, budget = ",".join(map(server.url, task.seeds)), 2 * len(task.targets)
            topic = ["--keywords", ",".join(task.keywords), "--examples", seeds, "--max-pages", budget, "--delay", 0.05]
            finish(start(postgres, server, count, seeds, *topic)[1])
            fetched = server.fetched()
            found.append(len(task.targets & set(fetched[:budget])) / len(task.targets))
            repeats += len(fetched) - len(set(fetched))
            gaps.append(server.least_gap())
        figures |= {f"found@2x_{count}": fmean(found), f"repeats_{count}": repeats, f"least_gap_s_{count}": min(gaps)}
    return figures


def faults(postgres, server, _args) -> dict:
    flags = ["--keywords", "history,war", "--max-pages", 600, "--delay", 0.5, "--lease", 5]
    store, (killed, frozen, *steady) = start(postgres, server, WORKERS, some_seeds(server), *flags)
    while len(server.fetched()) < 100:
        time.sleep(0.05)
    killed.kill()
    frozen.send_signal(signal.SIGSTOP)
    time.sleep(9)
    frozen.send_signal(signal.SIGCONT)
    time.sleep(2)
    postgres.stop()
    postgres.start()
    finish([frozen, *steady])
    from focused.records.urls import fingerprint
    from focused.store import Store

    sent = Counter(server.fetched())
    with Store.open(store) as opened, opened.read() as db:
        stored, rows = db.pages.count(), db.queue.entries(fingerprint(server.url(path)) for path in sent)
        done = [key for key, row in rows.items() if not row.is_waiting]
        lost = len(sent) - len(rows) + len(done) - len(db.pages.numbers(done))
    return {
        "stored": stored,
        "lost": lost,
        "fetched_again": sent.total() - len(sent),
        "least_gap_s": server.least_gap(),
    }


def speed(postgres, server, args) -> dict:
    figures, server.latency = {}, 0.5
    for count in (1, WORKERS):
        flags = ["--keywords", "history,war", "--max-time", 30, "--delay", 0, "--concurrency", 2]
        flags += shlex.split(args.flags)
        finish(start(postgres, server, count, some_seeds(server), *flags)[1])
        times = [hit.time for hit in server.log if hit.path in server.pages]
        figures[f"pages_a_second_{count}"] = sum(time > times[-1] - 15 for time in times) / 15
    return figures | {"ratio": figures[f"pages_a_second_{WORKERS}"] / figures["pages_a_second_1"]}


def capacity(postgres, server, _args) -> dict:
    """At full speed: what a page costs the database, and for how long it keeps other writers waiting."""
    import psycopg

    pages, before, held = 2000, database_cpu(postgres), []
    flags = ["--keywords", "history,war,empire", "--max-pages", pages, "--delay", 0]
    store, workers = start(postgres, server, 1, some_seeds(server), *flags)
    with psycopg.connect(store, autocommit=True) as database:
        while workers[0].poll() is None:
            held.append(database.execute("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'").fetchone()[0] > 0)
            time.sleep(0.05)
        size = database.execute("SELECT pg_database_size(current_database())").fetchone()[0]
    time.sleep(1)
    seconds, cpu = server.log[-1].time - server.log[0].time, database_cpu(postgres) - before
    figures = {"database_cpu_ms": 1000 * cpu, "turn_ms": 1000 * fmean(held) * seconds, "disk_kb": size / 1000}
    return {f"{name}_a_page": value / pages for name, value in figures.items()}


def database_cpu(postgres) -> float:
    """Of the server's processes that have ended, as each client's does when it leaves."""
    pid = (postgres.folder / "data" / "postmaster.pid").read_text().split()[0]
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:17])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    measures = {each.__name__: each for each in (focus, faults, speed, capacity)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--only", help="comma-separated topic names")
    parser.add_argument("--flags", default="", help="more flags for `focused crawl`, when measuring speed")
    parser.add_argument("--rounds", type=int, default=1)
    args, server = parser.parse_args(), serve("wiki")
    with closing(Postgres()) as postgres:
        for name in args.measures:
            server.latency = 0
            figures = measures[name](postgres, server, args)
            print(name, json.dumps({key: round(value, 3) for key, value in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
