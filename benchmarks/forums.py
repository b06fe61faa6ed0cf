"""The text of forum threads, and what looking for posts does to articles.

The pages and their true texts are from opendatalab/magic-html (Apache-2.0) and
scrapinghub/article-extraction-benchmark (MIT).
"""

import json
import lzma
import re
import time
from collections import Counter
from contextlib import nullcontext
from statistics import fmean
from unittest.mock import patch

from selectolax.lexbor import LexborHTMLParser
from testweb import SHARED

from focused.features.forums.signs import may_be_forum
from focused.pages.directives import read_directives
from focused.pages.parse import parse
from focused.records.page import Download
from focused.records.urls import host_of


def load(name):
    with lzma.open(SHARED / "samples" / f"{name}.jsonl.xz") as lines:
        return [json.loads(line) for line in lines]


def grams(text):
    words = re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def f1(row, text):
    true, found = grams(row["text"]), grams(text)
    return 2 * (true & found).total() / max(true.total() + found.total(), 1)


def download(row, url=None):
    return Download(url or row["url"], 200, {"content-type": "text/html; charset=utf-8"}, row["html"].encode())


def scores(rows, url=None):
    return [f1(row, parse(download(row, url)).text) for row in rows]


def forums():
    rows = load("forums")
    sites = sorted({host_of(row["url"]) for row in rows})
    halves = [sites.index(host_of(row["url"])) % 2 for row in rows]
    print(json.dumps({"sites": len(sites), "development_pages": halves.count(0), "other_pages": halves.count(1)}))

    def report(name, values):
        parts = {"development": (0,), "other": (1,), "all": (0, 1)}
        paired = list(zip(values, halves, strict=True))
        means = {part: round(fmean(f for f, half in paired if half in among), 3) for part, among in parts.items()}
        print(json.dumps({"text": name} | means), flush=True)

    report("as in a crawl", scores(rows))
    report("without the URL", scores(rows, "file:///page.html"))
    with patch("focused.features.forums.posts.known_bodies", return_value=[]):
        report("without the table of software", scores(rows))


def articles(name):
    rows, result = load(name), {"sample": name}
    for label, is_on in (("with_forums", True), ("without", False)):
        with nullcontext() if is_on else patch("focused.features.forums.page_hook.may_be_forum", return_value=False):
            result[label] = round(fmean(scores(rows)), 3)
    print(json.dumps(result | {"added_ms_a_page": round(fmean(map(added_ms, rows)), 3)}), flush=True)


def added_ms(row):
    """The look for signs; and for a page that shows one, the whole difference in parsing it."""
    file, tree = download(row), LexborHTMLParser(row["html"])
    arguments = (
        file.url,
        parse(file).window_title,
        tree,
        read_directives(tree, row["html"], file, file.url),
        file.body,
    )
    if not may_be_forum(*arguments):
        return least_ms(lambda: may_be_forum(*arguments))
    with patch("focused.features.forums.page_hook.may_be_forum", lambda *_: False):
        before = least_ms(lambda: parse(file))
    return least_ms(lambda: parse(file)) - before


def least_ms(work):
    times = []
    for _ in range(9):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return 1000 * min(times)


def main():
    forums()
    articles("articles")
    articles("articles-zh")


if __name__ == "__main__":
    main()
