"""Fit weights.npz, and a copy for each fold of sites that has not seen them. benchmarks/reading.py scores those.

usage: train.py FOLDS FILE.jsonl.xz[=TYPE] ...

A row has `url`, `html` and `text`, the page's content. Its type is its `page_type`, or the file's TYPE. The folds'
weights go to the folder FOLDS. The shipped weights come from parts of WCXB (Murrough Foley, CC BY 4.0), Zyte's
article-extraction-benchmark (MIT) and OpenDataLab's magic-html (Apache-2.0), with their labels, and from pages of five
manuals that Debian packages and of Chinese blogs, labelled by their own templates. README.md names them.
"""

import json
import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from sklearn.neural_network import MLPClassifier

from focused.pages.html.addresses import Addresses
from focused.pages.html.content import first_guess, stacked
from focused.pages.html.layout import Layout, without
from focused.pages.html.page_types import TYPES
from focused.pages.html.walk import Walk
from focused.pages.markup import read_markup
from focused.records.urls import SCHEMES, host_of

FOLDS = 4
HIDDEN, EPOCHS, DECAY = 48, 6, 0.02
DRAWN = 2600  # blocks from each page, times the root of its file's pages
PIECE = 16  # letters


@dataclass
class Sample:
    fold: int
    drawn: int
    page_type: str
    layout: Layout
    features: np.ndarray
    labels: np.ndarray


def address_of(url: str) -> str:
    """A page of a manual is named MANUAL/PAGE, and one of a blog blogs/~N/PAGE."""
    return url if url.startswith(SCHEMES) else "http://" + re.sub(r"^(?:blogs)?/~", "blog", url)


def fold_of(url: str) -> int:
    return crc32(host_of(address_of(url)).encode()) % FOLDS


def walk_of(url: str, html: str) -> Walk:
    return Walk(read_markup(html).tree.root, Addresses(url, url, "utf-8"), {})


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def labels_of(texts: list[str], truth: str) -> np.ndarray:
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
    # A picture is content between two blocks that are.
    return np.interp(range(len(texts)), worded, found) > 0.6 if worded else np.zeros(len(texts), bool)


def load(argument: str) -> Iterator[Sample]:
    name, _, given = argument.partition("=")
    with lzma.open(name) as lines:
        rows = [*map(json.loads, lines)]
    drawn = int(DRAWN / max(len(rows), 80) ** 0.5)
    for number, row in enumerate(rows):
        walk = walk_of(address_of(row["url"]), row["html"])
        if not (blocks := walk.writer.blocks):
            continue
        layout, page_type = Layout(blocks, walk.boxes), row.get("page_type", given)
        labels = labels_of(layout.texts, row["text"])
        # Where a script fills the page in, the truth is not in the HTML.
        if sum(len(letters(layout.texts[place])) for place in labels.nonzero()[0]) <= len(letters(row["text"])) / 2:
            continue
        yield Sample(fold_of(row["url"]), drawn, page_type, layout, layout.features(), labels)
        # Few samples are as short as a notice, so some articles are also shown cut to their first sentence.
        if (
            page_type == "article"
            and number % 3 == 0
            and (sentences := (labels & layout.is_sentence).nonzero()[0]).size
        ):
            first, is_left = sentences[0], ~labels | (layout.heading == 1)
            is_left[first] = True
            blocks[first] = (blocks[first][0], blocks[first][1][-40 - number % 200 :], (), *blocks[first][3:7], 0, 0)
            layout = without(blocks, walk.boxes, is_left)
            yield Sample(fold_of(row["url"]), drawn // 2, page_type, layout, layout.features(), labels[is_left])


def fit_stage(stage: str, samples: list[Sample], features: Iterable[np.ndarray], seed: int) -> dict[str, np.ndarray]:
    """Long blocks are drawn more often, but long pages are not."""
    random, rows, labels = np.random.default_rng(seed), [], []
    for sample, columns in zip(samples, features, strict=True):
        weight = np.sqrt(sample.layout.size) + 2
        drawn = random.choice(len(weight), sample.drawn, p=weight / weight.sum())
        rows.append(columns.T[drawn])
        labels.append(sample.labels[drawn])
    rows = np.concatenate(rows)
    mean, labels = rows.mean(0), np.concatenate(labels)
    rows = (rows - mean) / np.float32(0.9)
    model = MLPClassifier((HIDDEN,), alpha=DECAY, batch_size=512, learning_rate_init=0.004, random_state=seed)
    passes = []
    for _ in range(EPOCHS):
        # Dropout on the inputs, so that no page stands or falls by one class name.
        model.partial_fit(rows * (random.integers(0, 10, rows.shape, np.uint8) > 0), labels, classes=[False, True])
        passes.append([each.copy() for each in (*model.coefs_, *model.intercepts_)])
    hidden, output, bias, offset = (np.mean(each, 0) for each in zip(*passes[EPOCHS // 2 :], strict=True))
    arrays = {"hidden": hidden, "bias": bias - mean @ hidden, "output": output[:, 0], "offset": offset}
    return {f"{stage}_{name}": array.astype(np.float32) for name, array in arrays.items()}


def fit(samples: list[Sample]) -> dict[str, np.ndarray]:
    weights = fit_stage("first", samples, [each.features for each in samples], 0)
    random = np.random.default_rng(0)

    def second(sample: Sample) -> np.ndarray:
        """The type will be a guess, so it is blurred here."""
        types = random.dirichlet([2.0 if each == sample.page_type else 0.15 for each in TYPES])
        return stacked(sample.layout, sample.features, first_guess(sample.features, weights), types)

    return weights | fit_stage("second", samples, map(second, samples), 1)


def main() -> None:
    samples = [sample for argument in sys.argv[2:] for sample in load(argument)]
    for fold in range(FOLDS):
        np.savez(Path(sys.argv[1], f"content{fold}.npz"), **fit([each for each in samples if each.fold != fold]))
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **fit(samples))


if __name__ == "__main__":
    main()
