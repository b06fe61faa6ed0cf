"""Thirty days of `focused refresh`, once a day, with the test web's day and the crawl's clock moved together."""

import argparse
import json
import multiprocessing
import sys
import time
from statistics import fmean
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from testweb import focused, serve, some_seeds

from focused.store import Store

QUIET = {"EXTENSIONS": '{"focused.scrapy_ext.progress.Progress": null}'}


def refresh_on(day: int, store: str) -> None:
    from focused.scrapy_ext.running import run_named
    from focused.spiders.topic import TopicSpider

    TopicSpider.clock = staticmethod(lambda: time.time() + day * 86400)
    sys.exit(run_named("topic", {"store": store, "refresh": "due", "delay": 0}, QUIET))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    pages, server = parser.parse_args().pages, serve("wiki")
    from server import revision

    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["focused.spiders.topic", "focused.scrapy_ext.running"])
    with TemporaryDirectory() as folder:
        topic = ["--keywords", "history,war,empire", "--seeds", some_seeds(server)]
        focused("crawl", *topic, "--store", folder, "--max-pages", pages, "--delay", 0)
        daily_bytes, current = sum(hit.size for hit in server.log), []
        server.log.clear()
        for server.day in range(1, 31):
            (process := processes.Process(target=refresh_on, args=(server.day, folder))).start()
            process.join()
            assert process.exitcode == 0
            with Store.open(folder) as store, store.read() as db:
                bodies = {
                    unquote(urlsplit(p.url).path): p.download().body for batch in db.pages.batches() for p in batch
                }
            changed_on = {path: server.changed_on(path) for path in bodies}
            current.append(fmean(not day or revision(day).encode() in bodies[path] for path, day in changed_on.items()))
    figures = {
        "current": fmean(current),
        "requests": sum(hit.path != "/robots.txt" for hit in server.log) / (30 * pages),
        "requests_with_robots_txt": len(server.log) / (30 * (pages + len(server.hosts))),
        "bytes": sum(hit.size for hit in server.log) / (30 * daily_bytes),
    }
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
