"""Fit weights.npz, and report cross-validated figures. No site is in both the training and the test part of a fold.

usage: train.py PAGES.jsonl.xz [MORE.jsonl.xz ...] [--folds FOLDER]

A row has `url`, `html` and `text`, the page's content. `--folds` keeps each fold's weights, for the page types' training
and for benchmarks. The shipped weights come from parts of WCXB (Murrough Foley, CC BY 4.0), Zyte's
article-extraction-benchmark (MIT) and OpenDataLab's magic-html (Apache-2.0), with their labels, and from pages of five
manuals that Debian packages and of Chinese blogs, labelled by their own templates. models/README.md names them.
"""

import argparse
import json
import lzma
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from sklearn.neural_network import MLPClassifier

from focused.pages.html.addresses import Addresses
from focused.pages.html.content import guess, likelihoods
from focused.pages.html.layout import Layout
from focused.pages.html.walk import Walk
from focused.pages.markup import read_markup
from focused.records.urls import SCHEMES, host_of

FOLDS = 4
HIDDEN, EPOCHS, DECAY = 48, 8, 0.02
DRAWN = 120  # blocks from each page
PIECE = 16  # letters


@dataclass
class Sample:
    file: str
    fold: int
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


def load(path: Path) -> list[Sample]:
    samples = []
    with lzma.open(path) as lines:
        for row in map(json.loads, lines):
            walk = walk_of(address_of(row["url"]), row["html"])
            if walk.writer.blocks:
                layout = Layout(walk.writer.blocks, walk.boxes)
                labels = labels_of(layout.texts, row["text"])
                # Where a script fills the page in, the truth is not in the HTML.
                if sum(len(letters(layout.texts[place])) for place in labels.nonzero()[0]) > len(letters(row["text"])) / 2:
                    samples.append(Sample(path.name, fold_of(row["url"]), layout, layout.features(), labels))
    return samples


def fit_stage(stage: str, samples: list[Sample], features: list[np.ndarray], seed: int) -> dict[str, np.ndarray]:
    """Each page counts the same, and within it long blocks count more."""
    random, rows, labels = np.random.default_rng(seed), [], []
    for sample, columns in zip(samples, features, strict=True):
        weight = np.sqrt(sample.layout.size) + 2
        drawn = random.choice(len(weight), DRAWN, p=weight / weight.sum())
        rows.append(columns.T[drawn])
        labels.append(sample.labels[drawn])
    rows = np.concatenate(rows)
    # Dropout on the inputs, so that no page stands or falls by one class name.
    mean = rows.mean(0)
    model = MLPClassifier((HIDDEN,), alpha=DECAY, batch_size=512, learning_rate_init=0.004, random_state=seed)
    passes = []
    for _ in range(EPOCHS):
        model.partial_fit((rows - mean) * (random.random(rows.shape, np.float32) > 0.1) / np.float32(0.9), np.concatenate(labels), classes=[False, True])
        passes.append([each.copy() for each in (*model.coefs_, *model.intercepts_)])
    hidden, output, bias, offset = (np.mean(each, 0) for each in zip(*passes[EPOCHS // 2 :], strict=True))
    arrays = {"hidden": hidden, "bias": bias - mean @ hidden, "output": output[:, 0], "offset": offset}
    return {f"{stage}_{name}": array.astype(np.float32) for name, array in arrays.items()}


def fit(samples: list[Sample]) -> dict[str, np.ndarray]:
    weights = fit_stage("first", samples, [each.features for each in samples], 0)
    stacked = (np.concatenate([s.features, s.layout.context(guess(s.features, weights, "first"))]) for s in samples)
    return weights | fit_stage("second", samples, stacked, 1)


def f1(sample: Sample, weights: dict[str, np.ndarray]) -> float:
    chosen, size = likelihoods(sample.layout, weights) >= 0.5, sample.layout.size
    return 2 * size[chosen & sample.labels].sum() / (size[chosen].sum() + size[sample.labels].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--folds", type=Path)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    samples = [sample for path in args.files for sample in load(path)]
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **fit(samples))
    scores: dict[str, list[float]] = {}
    for fold in range(FOLDS):
        weights = fit([each for each in samples if each.fold != fold])
        if args.folds:
            np.savez(args.folds / f"content{fold}.npz", **weights)
        for sample in (each for each in samples if each.fold == fold):
            scores.setdefault(sample.file, []).append(f1(sample, weights))
    for file, found in scores.items():
        print(f"{file}: F1 over blocks {np.mean(found):.3f}, {len(found)} pages")


if __name__ == "__main__":
    main()
