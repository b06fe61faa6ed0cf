"""Several workers on one PostgreSQL store, against one: focus, faults, speed and the database's share of the cost."""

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

from delay import delayed
from scale import usage
from testweb import FOCUSED, TESTWEB, focused, serve, some_seeds

from focused.store.postgres import WRITERS_LOCK

sys.path.append(str(Path(__file__).parent.parent))

from tools.cluster import Postgres

WORKERS = 4
# What every worker needs for a commit: a share of the writers' lock, and the run's row.
IS_HELD = f"""
    SELECT count(*) > 0 FROM pg_locks WHERE granted AND (relation = 'runs'::regclass AND mode = 'RowExclusiveLock'
    OR locktype = 'advisory' AND objsubid = 1 AND objid = {WRITERS_LOCK} AND mode = 'ExclusiveLock')"""
LONGEST_WAIT = "SELECT extract(epoch FROM clock_timestamp() - min(waitstart))::float FROM pg_locks WHERE NOT granted"


def start(
    postgres, server, count: int, seeds: str, *flags: object, port: int | None = None
) -> tuple[str, list[subprocess.Popen]]:
    """The web answers slowly until all have joined, so that none has a head start."""
    import psycopg

    store = postgres.new_database()
    server.log.clear()
    latency, server.latency = server.latency, 2 if count > 1 else server.latency
    address = store.replace(f":{postgres.port}/", f":{port or postgres.port}/")
    command = [FOCUSED, "crawl", "--store", address, "--seeds", seeds, "--processes", "0", *map(str, flags)]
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
    topics, figures = tomllib.loads(args.topics.read_text())["wiki"], {}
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


def distance(postgres, server, args) -> dict:
    """Every round trip to the database takes 5 ms longer. Two requests at a time leave the cores room for eight."""
    import psycopg

    figures = {}
    with delayed(postgres.port, 0.005) as port:
        for count in (1, 8):
            flags = ["--keywords", "history,war", "--max-pages", 4000, "--delay", 0, "--concurrency", 2]
            flags += ["--strategy", "breadth-first", *shlex.split(args.flags)]
            store, workers = start(postgres, server, count, some_seeds(server, 32), *flags, port=port)
            with psycopg.connect(store, autocommit=True) as database:
                pages = []
                for seconds in (10, 20):
                    time.sleep(seconds)
                    pages.append(database.execute("SELECT count(*) FROM pages").fetchone()[0])
            figures[f"pages_a_second_{count}"] = (pages[1] - pages[0]) / 20
            for worker in workers:
                worker.terminate()
            finish(workers)
    return figures | {"ratio": figures["pages_a_second_8"] / figures["pages_a_second_1"]}


def refit(postgres, server, _args) -> dict:
    """Two workers crawl while a label has 200,000 pages judged again. All but 200 of these are copied rows."""
    import psycopg

    flags = ["--keywords", "history,war", "--max-pages", 200, "--delay", 0]
    store, workers = start(postgres, server, 1, seeds := some_seeds(server), *flags)
    finish(workers)
    with psycopg.connect(store, autocommit=True) as database:
        for table in ("pages", "features", "verdicts"):
            names = [each.name for each in database.execute(f"SELECT * FROM {table} LIMIT 0").description]
            shifted = {"key": "key + i", "number": "number + 1000 * i", "title_key": "title_key + i"}
            values = ", ".join(shifted.get(name, name) for name in names)
            database.execute(f"INSERT INTO {table} SELECT {values} FROM {table}, generate_series(1, 999) AS i")
        database.execute("SELECT setval('pages_number_seq', max(number)) FROM pages")
        database.execute("UPDATE states SET pages = (SELECT max(number) FROM pages) WHERE part = 'classifier'")
        database.execute("ANALYZE")
        command = [FOCUSED, "crawl", "--store", store, "--delay", "3", "--processes", "0"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        while database.execute("SELECT count(*) FROM workers").fetchone()[0] < 2:
            time.sleep(0.1)
        time.sleep(5)
        before, began, waits = len(server.log), time.monotonic(), [0.0]
        focused("label", "--store", store, seeds.split(",")[0], "no")
        is_learning = "SELECT EXISTS (SELECT FROM commands WHERE NOT applied UNION SELECT FROM states WHERE part = %s)"
        while database.execute(is_learning, ["renewal"]).fetchone()[0]:
            waits.append(database.execute(LONGEST_WAIT).fetchone()[0] or 0.0)
            time.sleep(0.02)
        figures = {"refit_s": time.monotonic() - began, "fetched_meanwhile": len(server.log) - before}
    for worker in workers:
        worker.kill()
    return figures | {"longest_wait_s": max(waits)}


def capacity(postgres, server, _args) -> dict:
    """At full speed: what a page costs the database, and for how long it keeps other writers waiting."""
    import psycopg

    pages, before, held = 2000, database_cpu(postgres), []
    flags = ["--keywords", "history,war,empire", "--max-pages", pages, "--delay", 0]
    store, workers = start(postgres, server, 1, some_seeds(server), *flags)
    with psycopg.connect(store, autocommit=True) as database:
        while workers[0].poll() is None:
            held.append((time.monotonic(), database.execute(IS_HELD).fetchone()[0]))
            time.sleep(0.01)
        own = usage(database.execute("SELECT pg_backend_pid()").fetchone()[0])[0]
        size = database.execute("SELECT pg_database_size(current_database())").fetchone()[0]
    time.sleep(1)
    seconds, cpu = server.log[-1].time - server.log[0].time, database_cpu(postgres) - before - own
    held = [is_held for at, is_held in held if server.log[0].time <= at <= server.log[-1].time]
    figures = {"database_cpu_ms": 1000 * cpu, "turn_ms": 1000 * fmean(held) * seconds, "disk_kb": size / 1000}
    return {f"{name}_a_page": value / pages for name, value in figures.items()}


def database_cpu(postgres) -> float:
    """Of the server's processes that have ended, as each client's does when it leaves."""
    pid = (postgres.folder / "data" / "postmaster.pid").read_text().split()[0]
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:17])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    measures = {each.__name__: each for each in (focus, faults, speed, distance, refit, capacity)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--topics", type=Path, default=TESTWEB / "topics.toml")
    parser.add_argument("--only", help="comma-separated topic names")
    parser.add_argument("--flags", default="", help="more flags for `focused crawl`, when measuring speed")
    parser.add_argument("--rounds", type=int, default=1)
    args, server = parser.parse_args(), serve("wiki")
    for name in args.measures:
        with closing(Postgres()) as postgres:  # or one measure's last processes would count in the next
            server.latency = 0
            figures = measures[name](postgres, server, args)
            print(name, json.dumps({key: round(value, 3) for key, value in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
