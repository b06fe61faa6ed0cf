"""Search: titles as queries, nDCG@10 with and without SALSA, and how a query's cost grows with the store.

    python benchmarks/search.py titles|ndcg|scale [--keep FOLDER]

The stores are filled directly, not by crawling. --keep saves them for the next run.
"""

import argparse
import re
import time
import tomllib
from collections import Counter
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote

import numpy as np
from testweb import TESTWEB

from focused.language.counting import count_terms
from focused.pages.parse import parse
from focused.records.entry import Entry
from focused.records.outcome import Change
from focused.records.page import Analysis, Download, Link, Page
from focused.records.urls import fingerprint
from focused.search.ranking import Weights
from focused.service.search import PageSearch
from focused.store import Store
from focused.store.pages import NewVersion

ORIGIN = "http://web.test"
NO_TERMS = count_terms(np.empty(0, np.uint32), np.empty(0, np.uint32))


def filled(folder, pages):
    """An engine on a store with these pages, and no topic."""
    is_new, store = not Store.exists(folder), Store.open(folder, create=True)
    with store.write() as db:
        for page in pages if is_new else ():
            download, analysis = Download(page.url, 200, {}, b""), Analysis(page, NO_TERMS, None)
            db.pages.add_version(NewVersion(Entry.of(page.url), Change.NEW, download, analysis, True), time.time())
    engine, started = PageSearch(store), time.process_time()
    size = engine.index.searcher().num_docs
    if is_new:
        print(f"indexed {size:,} pages in {time.process_time() - started:.1f} s of CPU")
    return engine


def real_web(folder, name):
    from server import load

    web = load(name)
    bodies = ((ORIGIN + quote(path), page.html.replace('href="@', 'href="').encode()) for path, page in web.items())
    headers = {"content-type": "text/html; charset=utf-8"}
    return web, filled(folder / name, (parse(Download(url, 200, headers, body)) for url, body in bodies))


def titles(folder, name):
    _, engine = real_web(folder, name)
    with engine.store.read() as db:
        pages = [(page.url, page.title) for batch in db.pages.batches() for page in batch]
    first = sum([hit.url for hit in engine.search(title, limit=1).hits] == [url] for url, title in pages)
    print(f"{name}: {first:,} of {len(pages):,} titles put their page first ({first / len(pages):.1%})")


def ndcg(folder, name):
    web, engine = real_web(folder, name)
    topics = tomllib.loads((TESTWEB / "topics.toml").read_text())[name].values()
    sizes = Counter(label for page in web.values() for label in page.labels)
    others = sorted({label for label, size in sizes.items() if size >= 20} - {topic["label"] for topic in topics})
    sets = {
        "keywords together": [(" ".join(topic["keywords"]), topic["label"]) for topic in topics],
        "each keyword": [(word, topic["label"]) for topic in topics for word in topic["keywords"]],
    }
    if name == "wiki":  # its labels are English phrases
        sets["other labels' names"] = [(label.split(".")[-1].replace("_", " "), label) for label in others]

    def gain(query, label):
        truth = {path for path, page in web.items() if any(f"{own}.".startswith(f"{label}.") for own in page.labels)}
        found = [unquote(hit.url.removeprefix(ORIGIN)) in truth for hit in engine.search(query).hits]
        discounts = 1 / np.log2(np.arange(2, 12))
        return discounts[: len(found)] @ found / discounts[: len(truth)].sum()

    for title, queries in sets.items():
        scores = []
        for engine.weights in (Weights(salsa=0), Weights()):
            scores.append(mean(gain(*query) for query in queries))
        print(f"{name}, {title} ({len(queries)}): nDCG@10 {scores[0]:.3f} without SALSA, {scores[1]:.3f} with")


def short_pages(count, passages):
    """Each is a passage of wiki's, with ten links that favour the early pages."""
    random = Random(0)
    for number in range(count):
        urls = [f"{ORIGIN}/{int(count * random.random() ** 3)}" for _ in range(10)]
        title, text = passages[number]
        yield Page.of_text(f"{ORIGIN}/{number}", title, text, links=[Link(url, fingerprint(url)) for url in urls])


def scale(folder, name):
    _, engine = real_web(folder, name)
    with engine.store.read() as db:
        texts = [(page.title, page.page().text) for batch in db.pages.batches() for page in batch]
    passages = [(title, passage) for title, text in texts for passage in re.findall(r"(?:\S+\s+){60}", text)]
    Random(0).shuffle(passages)
    topics = tomllib.loads((TESTWEB / "topics.toml").read_text())[name].values()
    queries = [word for topic in topics for word in topic["keywords"]]
    queries += [" ".join(topic["keywords"][:2]) for topic in topics] + ['"united states"', "war -world", "the"]
    engines = {size: filled(folder / f"short-{size}", short_pages(size, passages)) for size in (10_000, 100_000)}
    costs = {size: [] for size in engines}
    for query in queries:
        for size, each in engines.items():
            costs[size].append(min(cpu_time(each, query) for _ in range(3)))
    small, large = (np.array(each) * 1000 for each in costs.values())
    print(f"a warm query, mean of {len(queries)}: {small.mean():.1f} ms at 10,000 pages, {large.mean():.1f} at 100,000")
    worst = (large / small).argmax()
    print(f"ratio {large.mean() / small.mean():.2f}; the worst is {(large / small)[worst]:.2f}, for {queries[worst]}")


def cpu_time(engine, query):
    started = time.process_time()
    engine.search(query)
    return time.process_time() - started


if __name__ == "__main__":
    measures = {"titles": titles, "ndcg": ndcg, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--web", default="wiki")
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        measures[arguments.measure](arguments.keep or Path(temporary), arguments.web)
