"""Real servers and real processes for the tests, and a crawl without either for those that need neither."""

import json
import multiprocessing
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from tempfile import mkdtemp

from focused.crawling.crawl import Crawl
from focused.demo.server import Answer, Site
from focused.pages.listings.reading import read_listing
from focused.records.entry import Kind
from focused.records.outcome import Outcome, Result
from focused.records.page import Download
from focused.records.reasons import HTTP
from focused.topics.plan import make_plan

ROOT = Path(__file__).parent.parent
BIRDS = "The bird builds a nest, and its plumage is bright in the breeding season. Every bird has feathers."
TRAINS = "The locomotive left the station, and the railway timetable lists a later train on the same track."

# A command runs in a process of its own, forked from one that has done the imports: that saves seconds a test.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["tests.preload"])


def html(title, text="", *links):
    """A page. A link is a URL, or a URL and its anchor."""
    pairs = [(link, "more") if isinstance(link, str) else link for link in links]
    anchors = "".join(f'<li><a href="{url}">{anchor}</a></li>' for url, anchor in pairs)
    return f"<html><head><title>{title}</title></head><body><main><p>{text}</p></main><ul>{anchors}</ul></body></html>"


class Web:
    """One host on loopback. `pages` maps a path to HTML, an Answer, or a function of the request."""

    def __init__(self, pages=None):
        self.pages = dict(pages or {})
        self.fallback = Answer(status=404)
        self.log = []  # (time, request), without the guess at /sitemap.xml unless `pages` has that
        self.site = Site(self._answer)
        self.origin = self.site.origin

    def url(self, path="/"):
        return self.origin + path

    def paths(self):
        """What was asked for, in order, without robots.txt."""
        return [asked.path for _, asked in self.log if asked.path != "/robots.txt"]

    def gaps(self):
        times = [when for when, _ in self.log]
        return [later - earlier for earlier, later in zip(times, times[1:], strict=False)]  # noqa: RUF007

    def _answer(self, asked):
        if asked.path == "/sitemap.xml" and asked.path not in self.pages:
            return Answer(status=404)
        self.log.append((time.monotonic(), asked))
        found = self.pages.get(asked.path, Answer(status=404) if asked.path == "/robots.txt" else self.fallback)
        found = found(asked) if callable(found) else found
        return found if isinstance(found, Answer) else Answer(found)


@dataclass
class Finished:
    status: int
    out: str
    err: str

    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    def ok(self):
        assert self.status == 0 and "Traceback" not in self.err, self.err
        return self

    def refused(self, *words):
        """It failed with one line that has these words."""
        assert self.status != 0 and len(self.err.strip().splitlines()) == 1, self.err
        assert all(word in self.err for word in words), self.err
        return self


class Command:
    """`focused ...` or `scrapy ...`, started at once."""

    def __init__(self, program, *arguments, cwd, env=None):
        self._folder = Path(mkdtemp(prefix=".output", dir=cwd))
        env = dict(os.environ) | (env or {})
        if program == "scrapy" and not (cwd / "scrapy.cfg").exists():
            cwd = ROOT
        argv = [program, *map(str, arguments)]
        self.process = _PROCESSES.Process(target=_run, args=(argv, str(cwd), env, self._folder))
        self.process.start()

    def signal(self, number):
        os.kill(self.process.pid, number)

    def wait(self, timeout=120):
        self.process.join(timeout)
        hung = self.process.is_alive()
        if hung:
            self.process.kill()
            self.process.join()
        out, err = (self._read(name) for name in ("out", "err"))
        assert not hung, f"the command did not end: {err}"
        return Finished(self.process.exitcode, out, err)

    def _read(self, name):
        file = self._folder / name
        return file.read_bytes().decode() if file.exists() else ""


def _run(argv, cwd, env, folder):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, name in ((1, "out"), (2, "err")):
        os.dup2(os.open(folder / name, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = argv
    resolve_name("focused.cli:main" if argv[0] == "focused" else "scrapy.cmdline:execute")()


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Offline:
    """Drives a Crawl over a dictionary of URL to HTML, one page at a time, on a clock of its own."""

    def __init__(self, pages, store, now=1_800_000_000.0, **arguments):
        self.pages, self.now, self.fetched = pages, now, []
        self.crawl = Crawl(store, make_plan({"delay": 0, "store": "memory"} | arguments), clock=lambda: self.now)

    def run(self):
        """Crawl to the end, and return the URLs fetched."""
        while self.step():
            pass
        self.crawl.close(self.crawl.stop_reason())
        return self.fetched

    def step(self):
        """Make one request. False when the crawl is over."""
        crawl = self.crawl
        while (entry := crawl.next()) is None:
            if crawl.needs_maintenance():
                crawl.maintain()
            elif crawl.stop_reason():
                return False
            else:
                self.now = max(crawl.wake_at(), self.now + 1e-3)
        self.now += 1e-3  # a worker claims new hosts only as time passes
        crawl.record([self.outcome(entry)])
        if crawl.needs_maintenance():
            crawl.maintain()
        return True

    def outcome(self, entry):
        if entry.kind == Kind.ROBOTS or entry.url not in self.pages or entry.is_guess:
            return Outcome(entry, Result.FAILED, HTTP(404))
        if reason := self.crawl.block_reason(entry):
            return Outcome(entry, Result.SKIPPED, reason)
        self.fetched.append(entry.url)
        download = Download(entry.url, 200, {"content-type": "text/html"}, self.pages[entry.url].encode())
        if listing := read_listing(download, entry.kind == Kind.SITEMAP):
            return Outcome(entry, Result.FETCHED, download=download, listing=listing)
        return Outcome(entry, Result.FETCHED, download=download, analysis=self.crawl.analyser.analyse(download))
