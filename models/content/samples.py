"""Saved pages as the two trainings read them.

A row has `html`, and `url` or `path`. Its type is its `page_type`, or the file's TYPE, or else follows from its
`labels`. If it has `text`, that is its content.
"""

import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from focused.pages.html.addresses import Addresses
from focused.pages.html.content import percentages
from focused.pages.html.declared import Declared, read_declared
from focused.pages.html.layout import Layout
from focused.pages.html.walk import Walk
from focused.pages.markup import read_markup
from focused.records.document import CERTAIN, EXCLUDED
from focused.records.urls import SCHEMES, host_of

FOLDS = 4
PIECE = 16  # letters
FROM_ONE_SITE_WEBS = 12  # one page in so many is read
LABELS = {"list": "list"} | dict.fromkeys(["post", "student", "faculty", "staff", "course", "project"], "article")


class Saved(NamedTuple):
    file: str
    url: str
    fold: int
    page_type: str
    declared: Declared
    blocks: list
    boxes: list
    labels: np.ndarray | None  # whether each block is content

    def layout(self) -> Layout:
        return Layout(self.blocks, self.boxes, self.declared.titles)


def address_of(url: str) -> str:
    """A page of a manual is named MANUAL/PAGE, and one of a blog blogs/~N/PAGE."""
    return url if url.startswith(SCHEMES) else "http://" + re.sub(r"^(?:blogs)?/~", "blog", url)


def fold_of(url: str) -> int:
    return crc32(host_of(address_of(url)).encode()) % FOLDS


def walk_of(url: str, html: str, *selectors: str) -> Walk:
    """The selectors are for the content, and for what is none inside it."""
    tree = read_markup(html).tree
    pins = {
        node.mem_id: pin for pin, each in zip((CERTAIN, EXCLUDED), selectors, strict=False) for node in tree.css(each)
    }
    return Walk(tree.root, Addresses(url, url, "utf-8"), pins)


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def labels_of(texts: list[str], truth: str) -> np.ndarray | None:
    """A short or repeated text, such as a menu's, must be in the truth together with a neighbour."""
    lines, truth, texts = Counter(map(letters, truth.splitlines())), letters(truth), [*map(letters, texts)]
    counts, worded = Counter(texts), [place for place, text in enumerate(texts) if text]
    found, padded = [], ["^", *(texts[place] for place in worded), "$"]
    for before, text, after in zip(padded, padded[1:], padded[2:], strict=False):
        if len(text) >= 2 * PIECE and (counts[text] == 1 or len(text) > 6 * PIECE):
            starts = range(0, len(text) - PIECE + 1, max(PIECE, len(text) // 8))
            found.append(np.mean([text[start : start + PIECE] in truth for start in starts]) > 0.5)
        else:
            found.append(lines[text] >= counts[text] or before[-10:] + text in truth or text + after[:10] in truth)
    # Where a script fills the page in, the truth is not in the HTML.
    if sum(len(texts[place]) for place, each in zip(worded, found, strict=True) if each) <= len(truth) / 2:
        return None
    # A picture is content between two blocks that are.
    return np.interp(range(len(texts)), worded, found) > 0.6


def saved_pages(argument: str) -> Iterator[Saved]:
    """Takes FILE.jsonl.xz[=TYPE[=CONTENT=EXCLUDE]], where the last two are CSS selectors."""
    name, given, *selectors = argument.split("=") if "=" in argument else (argument, "")
    file = Path(name).name.partition(".")[0]
    with lzma.open(name) as lines:
        for row, url, html in _addressed(map(json.loads, lines), file):
            page_type = row.get("page_type") or given or LABELS.get(row["labels"][0].partition(".")[0])
            if page_type and (blocks := (walk := walk_of(url, html, *selectors)).writer.blocks):
                labels = labels_of([block[1] for block in blocks], row["text"]) if "text" in row else None
                if selectors:
                    labels = np.array(percentages(np.zeros(len(blocks)), walk.pinned)) == CERTAIN
                yield Saved(
                    file, url, fold_of(url), page_type, read_declared(walk.declaring), blocks, walk.boxes, labels
                )


def _addressed(rows: Iterator[dict], file: str) -> Iterator[tuple[dict, str, str]]:
    """A packed web marks its own links with "@"."""
    for number, row in enumerate(rows):
        if "url" in row:
            yield row, address_of(row["url"]), row["html"]
        elif row.get("site"):
            site, _, path = row["path"][1:].partition("/")
            html = row["html"].replace(f'href="@/{site}', 'href="').replace('href="@/', 'href="//')
            yield row, f"http://{site.replace('~', 'blog')}/{path}", html
        elif number % FROM_ONE_SITE_WEBS == 0:
            yield row, f"http://{file}{row['path']}", row["html"].replace('href="@', 'href="')
