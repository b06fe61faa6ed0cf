"""Write the lists of the manuals that Debian installs, and some of their other pages, as a sample file.

usage: python -m models.page_types.manuals OUTPUT.jsonl.xz

Each manual's own template marks its tables of contents and indexes. A page with one and hardly any other text is a
list. A page with a few paragraphs of its own is an article, with a table of contents or without. The rest is left out.
"""

import json
import lzma
import sys
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

MANUALS = {
    "python": "doc/python3.11/html/**/*.html",
    "postgresql": "doc/postgresql-doc-15/html/*.html",
    "handbook": "doc/debian-handbook/html/[ez][nh]-[UC]*/*.html",
    "reference": "debian-reference/*.*.html",
    "valgrind": "doc/valgrind/html/*.html",
    "libffi": "doc/libffi8/html/*.html",
}
LISTS = "div.toc, div.index, .toctree-wrapper, .indextable, .contentstable, .section-toc, .contents, table.index-cp"
FURNITURE = ".sphinxsidebar, .menu-wrapper, .footer, .header"
MOST_ON_A_LIST, LEAST_IN_AN_ARTICLE = 150, 600  # bytes of paragraphs and code
LARGEST, PLAIN_PAGES = 400_000, 40


def page_type(html: str) -> tuple[str | None, bool]:
    """And whether it has a table of contents or an index."""
    tree = LexborHTMLParser(html)
    listed = sum(len(node.css("a[href]:not([href^='#'])")) for node in tree.css(LISTS))
    for node in reversed(tree.css(f"{LISTS}, {FURNITURE}")):
        node.remove()
    own = sum(len(" ".join(node.text().split()).encode()) for node in tree.css("p, pre"))
    if listed > 2 and own <= MOST_ON_A_LIST:
        return "list", True
    return "article" if own >= LEAST_IN_AN_ARTICLE or (own and not listed) else None, bool(listed)


def rows() -> Iterator[dict]:
    for name, pattern in MANUALS.items():
        files = [file for file in sorted(Path("/usr/share").glob(pattern)) if file.stat().st_size < LARGEST]
        for number, file in enumerate(files):
            kind, has_list = page_type(html := file.read_text(errors="replace"))
            if kind and (has_list or number % (len(files) // PLAIN_PAGES + 1) == 0):
                yield {"url": f"{name}/{file.parent.name}/{file.name}", "html": html, "page_type": kind}


if __name__ == "__main__":
    with lzma.open(sys.argv[1], "wt", preset=0) as output:
        output.writelines(json.dumps(row) + "\n" for row in rows())
