"""Crawl, move the test web on by a day, and check what `focused refresh --all` asks for and keeps."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from testweb import focused, serve, some_seeds


def main() -> None:
    server = serve("wiki")
    from server import revision

    with TemporaryDirectory() as folder:
        store, output = ["--store", f"{folder}/s"], Path(folder, "pages.jsonl")
        focused(
            "crawl", "--keywords", "history", "--seeds", some_seeds(server), *store, "--max-pages", 500, "--delay", 0
        )
        stored = set(server.fetched())
        server.log.clear()
        server.day = 1
        focused("refresh", "--all", *store, "--delay", 0)
        focused("export", "--all", *store, "--output", output)
        texts = {unquote(urlsplit(row["url"]).path): row["text"] for row in map(json.loads, output.open())}
    changed = {path for path in stored if server.changed_on(path)}
    figures = {
        "unchanged": len(stored - changed),
        "answered_304": len({hit.path for hit in server.log if hit.status == 304} & (stored - changed)),
        "changed": len(changed),
        "new_text_exported": sum(revision(1) in texts[path] for path in changed),
        "requests": len(server.log),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
