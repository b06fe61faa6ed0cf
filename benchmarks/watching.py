"""Thirty days of the `blogs` web, refreshed every `revisit`, with planted edits, noise and withheld posts.

python benchmarks/watching.py days                     # on a clock of its own, with the real Crawl and no network
python benchmarks/watching.py mediawiki                # edits in a real MediaWiki
python benchmarks/watching.py kills                    # `focused watch`, killed 20 times, and a receiver's outage
python benchmarks/watching.py memory                   # `focused watch` on 200 pages that change at every check
"""

import argparse
import json
import random
import re
import subprocess
import time
import tomllib
from collections import Counter
from contextlib import suppress
from itertools import count
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote
from zlib import crc32

from mediawiki import Wiki
from selectolax.lexbor import LexborHTMLParser
from testweb import FOCUSED, TESTWEB, focused, labelled

from focused.crawling.crawl import Crawl
from focused.demo.server import Answer, Site
from focused.pages.limits import Unreadable
from focused.pages.parse import Redirect
from focused.records.outcome import Outcome, Result
from focused.records.page import Download
from focused.records.reasons import HTTP
from focused.records.urls import fingerprint, resolve
from focused.service.events import Wanted, read_events
from focused.store import Store
from focused.topics.plan import make_plan
from focused.watch.digest import Note, digests

HOUR, START, DAYS = 3600, 1_800_000_000.0, 30
WITHHELD, EDITS_A_DAY = 12, 10  # of each site's newest posts; and in all
# One for each site, under the headline. Only some say what they are.
COUNTERS = ["点击数：{}", "{} views", "🔥 {}", "已有 {} 位读者来过", "阅读({})", "Popularity {}"]
EDITS = [("", "更正：第{}项已经撤回。"), ("截止日期 2027-03-05", "截止日期 2027-04-{:02}"), ("限 200 人", "限 {} 人")]


class Blogs:
    """The sites as they are at `now`."""

    def __init__(self, sites: list[str], label: str) -> None:
        from server import Server, load

        self.server, self.chance, self.now = Server(load("blogs"), port=8000), random.Random(0), START
        pages = {path: page for path, page in self.server.pages.items() if page.site[1:] in sites}
        self.paths = {self.server.url(path): path for path in pages}
        self.on_topic = {self.server.url(path) for path in labelled(pages, label)}
        self.posts = sorted(url for url, path in self.paths.items() if "list" not in pages[path].labels)
        self.homes = [url for url, path in self.paths.items() if path == f"/{pages[path].site}/"]
        self.published, self.edits = {}, {}
        for home in self.homes:
            shown = dict.fromkeys(self._target(home, link) for link in self._tree(home).css("a[href]"))
            newest = [url for url in shown if url in self.posts][:WITHHELD][:-1]
            times = sorted((START + self.chance.uniform(1, DAYS - 1) * 24 * HOUR for _ in newest), reverse=True)
            self.published |= zip(newest, times, strict=True)

    def _tree(self, url: str) -> LexborHTMLParser:
        path = self.paths[url]
        return LexborHTMLParser(self.server._answer(self.server.host(path), path, {})[2].decode())

    def _target(self, url: str, link) -> str:
        return resolve(link.attrs.get("href") or "", url) or ""

    def is_there(self, url: str) -> bool:
        return url in self.paths and self.published.get(url, 0) <= self.now

    def body(self, url: str) -> bytes:
        tree, site = self._tree(url), url.split("/")[2]
        for link in tree.css("a[href]"):
            if self.published.get(self._target(url, link), 0) > self.now:
                link.unwrap() if url in self.posts else _entry_of(link).remove()
        own = [each for each in self.posts if each.split("/")[2] == site and self.is_there(each)]
        shown = "".join(f'<li><a href="{each}">{unquote(each)[-30:]}</a></li>' for each in self.chance.sample(own, 4))
        tree.body.insert_child(LexborHTMLParser(f'<div class="w3"><ul>{shown}</ul></div>').css_first("div"))
        if url in self.posts and (longest := _longest_passage(tree)):
            counter = COUNTERS[crc32(site.encode()) % len(COUNTERS)].format(int(self.now - START) // 600 + len(url))
            (tree.css_first("article h1") or tree.css_first("h1") or longest).insert_after(_element("div", counter))
            if text := self.edits.get(url, EDITS[len(url) % len(EDITS)][0]):
                longest.insert_after(_element("p", text))
        return tree.html.encode()


def _longest_passage(tree: LexborHTMLParser):
    """Some posts are written in `div`s, and their only paragraphs are the footer's."""
    passages = tree.css(":is(p, div):not(footer *, pre *, table *)")
    return max(passages, key=lambda each: len(each.text(deep=each.tag == "p").strip()), default=None)


def _entry_of(link):
    node = link
    while node and node.tag not in ("article", "li"):
        node = node.parent
    return node or link


def _element(tag: str, text: str):
    return LexborHTMLParser(f"<{tag}>{text}</{tag}>").css_first(tag)


def run(web: Blogs, store: Store, **arguments: object) -> list[str]:
    """Return the URLs that were asked for."""
    crawl, asked = Crawl(store, make_plan({"delay": 0, "store": "memory"} | arguments), clock=lambda: web.now), []
    while (entry := crawl.next()) or not crawl.stop_reason():
        web.now += 0.001 if entry else 0.1
        if entry:
            outcome = Outcome(entry, Result.FAILED, HTTP(404))
            asked += [entry.url] * (not entry.url.endswith("robots.txt"))
            if web.is_there(entry.url):
                download = Download(entry.url, 200, {"content-type": "text/html; charset=utf-8"}, web.body(entry.url))
                with suppress(Unreadable, Redirect):
                    outcome = Outcome(
                        entry, Result.FETCHED, download=download, analysis=crawl.analyser.analyse(download)
                    )
            crawl.record([outcome])
        if crawl.needs_maintenance():
            crawl.maintain()
    crawl.close(crawl.stop_reason())
    return asked


def days(args: argparse.Namespace) -> dict:
    topic = tomllib.loads((TESTWEB / "topics.toml").read_text("utf-8"))["blogs"][args.topic]
    web, store, step = Blogs(args.sites.split(","), topic["label"]), Store.in_memory(), args.hours * HOUR
    stored = len(run(web, store, keywords=topic["keywords"], seeds=web.homes, revisit=step, max_pages=args.pages))
    with store.read() as db:
        kept = [each.url for each in db.pages.get_many(db.verdicts.best(db.topics.names())).values()]
        cursor, (name,) = db.changes.last_sequence(), db.topics.names()
    counts, unedited, seen, told = Counter[str](), sorted(set(kept) & set(web.posts)), {}, {}
    web.chance.shuffle(unedited)
    for tick in range(1, DAYS * 24 // args.hours + 1):
        web.now = START + tick * step
        for _ in range(min(EDITS_A_DAY, len(unedited)) if tick * args.hours % 24 == 0 else 0):
            url = unedited.pop()
            web.edits[url] = EDITS[len(url) % len(EDITS)][1].format(web.chance.randint(1, 28))
        asked = run(web, store, refresh="due")
        counts["requests"] += len(asked)
        seen |= {url: web.edits[url] for url in asked if url in web.edits}
        noise = []
        for event in read_events(store, Wanted(relevant_only=True, news_only=True), cursor):
            row, cursor = event.row(), event.sequence
            is_edit = event.url in web.edits and web.edits[event.url] in row["added"]
            is_post = event.change == "new" and event.url in web.published
            told.setdefault((event.url, event.change), web.now) if is_edit or is_post else noise.append(Note(event))
            counts.update(reports=1, noise=not (is_edit or is_post))
        for url in (url for url in asked if url in web.published and url in web.on_topic and (url, "new") not in told):
            with store.read() as db:
                last = db.pages.get(fingerprint(url))
                print("not told:", url, last and ("a copy" * bool(last.copy_of), db.verdicts.get(name, [last.key])))
        for digest in digests("noise", noise, 10**9):
            print(digest.body)
            counts["noise_told"] += digest.body.count("\n\n") + 1
    found = {event.url: event.at.timestamp() for event in read_events(store, Wanted(change="new", news_only=True))}
    posts = {url: at for url, at in web.published.items() if url in web.on_topic}

    for url in (url for url in seen if (url, "changed") not in told):
        with store.read() as db:
            page, verdict = (last := db.pages.get(fingerprint(url))).page(), db.verdicts.get(name, [last.key])[last.key]
        place = [(each.likelihood, page.boxes[each.box].name) for each in page.blocks if each.text == seen[url]]
        print("not reported:", url, seen[url], page.page_type, place, verdict, "a copy" * bool(last.copy_of))

    def in_time(times: dict[str, float], wanted: dict[str, float]) -> str:
        return f"{sum(times.get(url, inf) <= at + step + 60 for url, at in wanted.items())} of {len(wanted)}"

    return {
        "pages": stored,
        "edits_reported": f"{sum((url, 'changed') in told for url in seen)} of {len(seen)} on revisited pages",
        "edits_made": len(web.edits),
        "noise": f"{counts['noise']} of {counts['reports']}",
        "noise_in_messages": f"{counts['noise_told']} of {counts['reports'] - counts['noise'] + counts['noise_told']}",
        "posts_on_topic_reported_in_time": in_time(
            {url: at for (url, kind), at in told.items() if kind == "new"}, posts
        ),
        "any_posts_fetched_as_news_in_time": in_time(found, web.published),
        "share_of_requests": round(counts["requests"] / (stored * DAYS * 24 / args.hours), 3),
    }


def mediawiki(_args: argparse.Namespace) -> dict:
    def text(number: int, day: int) -> str:
        return (
            f"The bird number {number} builds its nest by the lake, and has a bright plumage.\n\nDue: 2027-03-{day:02}"
        )

    with TemporaryDirectory() as folder, (wiki := Wiki(Path(folder))).serving():
        for number in range(10):
            wiki.edit(f"Bird {number}", text(number, 1))
        wiki.edit("Main Page", "".join(f"* [[Bird {number}]]\n" for number in range(11)))
        store = ["--store", f"{folder}/store"]
        topic = ["--keywords", "bird,nest", "--seeds", f"{wiki.origin}/index.php?title=Main_Page", "--max-pages", 80]
        focused("crawl", *topic, "--allowed-domains", "127.0.0.1", "--delay", 0, *store)
        focused("changes", "--unseen", *store)
        for number in (0, 1, 2, 3, 4, 10):
            wiki.edit(f"Bird {number}", text(number, 9))
        wiki.run("runJobs.php")
        focused("refresh", "--all", "--delay", 0, *store)
        rows = list(map(json.loads, focused("changes", "--unseen", "--json", *store).splitlines()))
        if not any(row["title"] == "Bird 10" for row in rows):
            print(focused("why", f"{wiki.origin}/index.php?title=Bird_10", *store))
    right = sum("Due: 2027-03-01" in row["removed"] and "Due: 2027-03-09" in row["added"] for row in rows)
    new = sum(row["title"] == "Bird 10" and row["news"] for row in rows)
    return {"edits_reported": f"{right} of 5", "new_pages_reported": f"{new} of 1", "others": len(rows) - right - new}


def kills(_args: argparse.Namespace) -> dict:
    chance, heard, state = random.Random(0), Counter[str](), {"posts": 1, "is_down": False}

    def page(asked) -> Answer:
        if number := re.fullmatch(r"/post/(\d+)", asked.path):
            return Answer(
                f"<h1>Bird nest {number[1]}</h1><p>The bird builds its nest, and lays {number[1]} eggs in it."
            )
        links = "".join(f'<li><a href="/post/{n}">Bird nest {n}</a>' for n in reversed(range(state["posts"])))
        return Answer(f"<h1>News</h1><ul>{links}</ul>", 200 if asked.path == "/" else 404)

    def receive(asked) -> Answer:
        if not (is_down := state["is_down"]):
            heard.update(re.findall(r"/post/(\d+)", json.loads(asked.body)["message"]))
        return Answer(status=503 if is_down else 200)

    site, receiver = Site(page), Site(receive)
    with TemporaryDirectory() as store:
        flags = ["--store", store, "--delay", "0", "--revisit", "1s"]
        focused("crawl", "--keywords", "bird,nest", "--seeds", site.origin, *flags)
        command = [FOCUSED, "watch", *flags, "--notify", receiver.origin.replace("http", "json")]
        for kill in range(20):
            state["is_down"] = 7 <= kill < 12
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as watch:
                for _ in range(chance.randint(8, 20)):
                    time.sleep(0.25)
                    state["posts"] += 1
                watch.kill()
        told = -1
        while told < (told := len(heard)):  # on a busy machine, one run does not catch up
            subprocess.run([*command, "--max-time", "8"], check=True, capture_output=True)
    lost = sum(str(number) not in heard for number in range(1, state["posts"]))
    return {"events": state["posts"] - 1, "lost": lost, "sent_twice": sum(count > 1 for count in heard.values())}


def memory(_args: argparse.Namespace) -> dict:
    served = count(1)

    def page(asked) -> Answer:
        return Answer(f"<h1>Bird nest {asked.path}</h1><p>The bird of {asked.path} has laid {next(served)} eggs.")

    site, sizes = Site(page), {}
    with TemporaryDirectory() as store:
        topic = ["--keywords", "bird,nest", "--seeds", ",".join(f"{site.origin}/post/{n}" for n in range(200))]
        command = [FOCUSED, "watch", *topic, "--store", store, "--delay", "0", "--revisit", "1s"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as watch:
            for _ in range(6):
                time.sleep(30)
                status = Path(f"/proc/{watch.pid}/status").read_text()
                sizes[next(served)] = int(status.split("VmRSS:")[1].split()[0]) // 1024
            watch.terminate()
    return {"mib_after_so_many_fetches": sizes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "measure", choices=(measures := {each.__name__: each for each in (days, mediawiki, kills, memory)})
    )
    parser.add_argument("--sites", default=",".join(map(str, range(12))))
    parser.add_argument("--topic", default="learning")
    parser.add_argument("--pages", type=int, default=600)
    parser.add_argument("--hours", type=int, default=6, help="`revisit`")
    args = parser.parse_args()
    print(json.dumps(measures[args.measure](args)))


if __name__ == "__main__":
    main()
