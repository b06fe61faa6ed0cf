"""What the crawler costs, each figure as a ratio to a peer in the same run. CPU counts all of its processes."""

import argparse
import json
import re
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory

from testweb import FOCUSED, TESTWEB, focused, serve, some_seeds

from focused.crawling.crawl import Crawl
from focused.crawling.topic_state import View
from focused.demo.server import Answer, Site
from focused.records.entry import Entry
from focused.records.urls import host_of
from focused.store import Store
from focused.strategies import Candidates, Links, Visit
from focused.topics.plan import make_plan

KEYWORDS = {
    "wiki": "history,war,empire",
    "zhref": "容器,迭代器,算法",
    "blogs": "算法,数据结构",
    "manual": "index,query plan",
}


class Manual:
    """A folder of HTML, such as Debian's postgresql-doc, without its links to other sites: stock Scrapy follows all."""

    def __init__(self, folder: Path) -> None:
        self.log, self._folder = [], folder
        self.seeds = f"{Site(self._answer).origin}/index.html"

    def _answer(self, asked) -> Answer:
        if not (file := self._folder / asked.path.lstrip("/")).is_file() or file.suffix != ".html":
            return Answer(status=404)
        self.log.append(asked.path)
        return Answer(re.sub(r"""href=["']?(\w+:|//)""", r'title="\1', file.read_text()))

    def fetched(self) -> list[str]:
        return self.log


def seeds_of(server, web: str) -> str:
    if web == "blogs":
        return ",".join(server.url(path) for path, page in server.pages.items() if path == f"/{page.site}/")
    return server.seeds if web == "manual" else some_seeds(server)


def cost(*command: object) -> tuple[float, float]:
    """CPU and wall seconds."""
    began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, time.monotonic() - began


def crawl(server, web: str, pages: int, *flags: object) -> dict[str, float]:
    server.log.clear()
    with TemporaryDirectory() as store:
        topic = ["--keywords", KEYWORDS[web], "--seeds", seeds_of(server, web)]
        cpu, wall = cost(FOCUSED, "crawl", *topic, "--store", store, "--max-pages", pages, "--delay", 0, *flags)
        disk = sum(file.stat().st_size for file in Path(store).rglob("*"))
    pages = len(server.fetched())
    return {"cpu_ms": 1000 * cpu / pages, "pages_a_second": pages / wall, "disk_kb": disk / 1000 / pages}


def against_stock(server, web: str, pages: int) -> dict[str, float]:
    server.log.clear()
    stock = (
        1000
        * cost(sys.executable, TESTWEB / "stock_scrapy.py", seeds_of(server, web), pages)[0]
        / len(server.fetched())
    )
    ours = crawl(server, web, pages)
    return ours | {"stock_cpu_ms": stock, "ratio": ours["cpu_ms"] / stock}


def with_workers(server, web: str, pages: int) -> dict[str, float]:
    alone, helped = (crawl(server, web, pages, *flags)["pages_a_second"] for flags in (["--processes", 0], []))
    return {"one_process": alone, "with_workers": helped, "ratio": helped / alone}


def scoring(server, web: str, pages: int) -> dict[str, float]:
    """With what a crawl has learned, and one page at a time: its words, its verdict and the scores of all its links."""
    with TemporaryDirectory() as folder:
        topic = ["--keywords", KEYWORDS[web], "--seeds", seeds_of(server, web)]
        focused("crawl", *topic, "--store", folder, "--max-pages", pages // 4, "--delay", 0)
        with Store.open(folder) as store:
            (topic,) = Crawl(store, make_plan({"store": folder})).topics
            with store.read() as db:
                view = View(db, topic, db.pages.count())
                times = [time_to_score(each.page(), topic, view) for batch in db.pages.batches() for each in batch]
    return {"mean_ms": 1000 * mean(times), "slowest_tenth_ms": 1000 * quantiles(times, n=10)[-1]}


def time_to_score(page, topic, view) -> float:
    began, entry, strategy = time.perf_counter(), Entry.of(page.url), topic.strategy
    analysis = topic.analyser.analyse_page(page)
    verdict = topic.judge.verdicts({entry.key: analysis.terms})[entry.key]
    visit = Visit(entry, analysis, verdict, strategy.layout.unpack([b""]), view.fetched)
    if count := len(page.links):
        links = Links([visit], [list(range(count))], topic.analyser.segmenter)
        links.earlier = strategy.layout.blank(count)
        evidence = strategy.observe(links, view)
        keys, urls = [link.key for link in page.links], [link.url for link in page.links]
        topic.scores(
            Candidates(keys, urls, list(map(host_of, urls)), [1] * count, evidence), [0] * count, [0] * count, view
        )
    return time.perf_counter() - began


def start_up(server, web: str, _pages: int) -> dict[str, float]:
    with TemporaryDirectory() as store:
        focused(
            "crawl", "--keywords", KEYWORDS[web], "--seeds", seeds_of(server, web), "--store", store, "--max-pages", 3
        )
        peer = cost(sys.executable, "-c", "import scrapy, sklearn")[1]
        return {
            "help": cost(FOCUSED, "--help")[1] / peer,
            "status": cost(FOCUSED, "status", "--store", store)[1] / peer,
        }


MEASURES = {"cpu": against_stock, "processes": with_workers, "scoring": scoring, "start": start_up}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("web", choices=KEYWORDS, nargs="?", default="wiki")
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=Path("/usr/share/doc/postgresql-doc-15/html"), help="the manual")
    args = parser.parse_args()
    server = Manual(args.folder) if args.web == "manual" else serve(args.web)
    runs = [MEASURES[args.measure](server, args.web, args.pages) for _ in range(args.runs)]
    print(args.measure, args.web, json.dumps({name: round(median(run[name] for run in runs), 3) for name in runs[0]}))


if __name__ == "__main__":
    main()
