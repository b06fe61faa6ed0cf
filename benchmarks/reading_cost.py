"""The CPU time to read a page as a crawl does, and the speed of an export.

python benchmarks/reading_cost.py read blogs wiki /usr/share/doc/python3.11/html
python benchmarks/reading_cost.py export STORE

`read` also runs on version 0.1.0: start it with that version's Python.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from testweb import FOCUSED, focused

PAGES = 400


def pages_of(site: str) -> list[tuple[str, bytes]]:
    """Of a test web or a folder, evenly spread."""
    if Path(site).is_dir():
        files = sorted(Path(site).rglob("*.html"))
        return [(f"http://site.test{file}", file.read_bytes()) for file in files[:: len(files) // PAGES + 1]]
    from server import Server, load

    server = Server(load(site), port=8000)
    paths = list(server.pages)[:: len(server.pages) // PAGES + 1]
    return [(server.url(path), server._answer(server.host(path), path, {})[2]) for path in paths]


def read(site: str) -> str:
    from focused.pages.analyser import Analyser
    from focused.pages.limits import Unreadable
    from focused.pages.parse import Redirect, parse
    from focused.records.page import Download

    downloads = [Download(url, 200, {"content-type": "text/html; charset=utf-8"}, body) for url, body in pages_of(site)]
    analyser, parsing, cutting = Analyser(), 0.0, 0.0
    analyser.analyse(downloads.pop())  # it loads the models
    for download in downloads:
        began = time.process_time()
        try:
            page = parse(download)
        except (Redirect, Unreadable):
            continue
        parsing += (parsed := time.process_time()) - began
        analyser.analyse_page(page)
        cutting += time.process_time() - parsed
    return f"{1000 * parsing / len(downloads):.1f} ms to parse, {1000 * cutting / len(downloads):.1f} ms for the words"


def export(store: str) -> str:
    """Without the time that the command takes to start."""
    from speed import cost  # it imports what version 0.1.0 lacks

    with TemporaryDirectory() as folder:
        start, rates = cost(FOCUSED, "status", "--store", store)[1], {}
        focused("export", "--store", store, "--all", "--output", rows := Path(folder, "count.jsonl"))
        pages = len(rows.read_bytes().splitlines())
        for name, flags in {"a.jsonl": [], "folder/": [], "chunks.jsonl": ["--chunk-size", 1000]}.items():
            seconds = cost(FOCUSED, "export", "--store", store, "--all", "--output", f"{folder}/{name}", *flags)[1]
            rates[name] = round(pages / (seconds - start))
    return f"{pages} pages; pages a second: {rates}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["read", "export"])
    parser.add_argument("names", nargs="+")
    args = parser.parse_args()
    for name in args.names:
        print(name, (read if args.measure == "read" else export)(name), flush=True)


if __name__ == "__main__":
    main()
