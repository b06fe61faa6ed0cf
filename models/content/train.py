"""Fit weights.npz, and a copy for each fold of sites that has not seen them. benchmarks/reading.py scores those.

usage: python -m models.content.train FOLDS FILE.jsonl.xz[=TYPE] ...

The folds' weights go to the folder FOLDS. samples.py describes the files, and README.md credits those behind the
shipped weights.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from focused.pages.html.content import first_guess, stacked
from focused.pages.html.layout import Layout
from focused.pages.html.page_types import TYPES
from focused.records.urls import host_of
from models.content.samples import FOLDS, Saved, saved_pages
from models.content.variants import made_pages, shortened

HIDDEN, EPOCHS, DECAY = 56, 12, 0.12
DRAWN = 5500  # blocks from each page, times the root of its file's pages
DRAWN_IF_MADE = 20
MOST_FROM_A_SITE = 60  # pages


@dataclass
class Sample:
    fold: int
    drawn: int
    page_type: str
    layout: Layout
    features: np.ndarray
    labels: np.ndarray


def samples_of(pages: list[Saved]) -> Iterator[Sample]:
    def sample(page: Saved, drawn: float) -> Sample:
        layout = page.layout()
        return Sample(page.fold, int(drawn), page.page_type, layout, layout.features(), page.labels)

    pages = [page for page in pages if page.labels is not None]
    sites = Counter(host_of(page.url) for page in pages)
    pages = [page for at, page in enumerate(pages) if at % (sites[host_of(page.url)] // MOST_FROM_A_SITE + 1) == 0]
    counts = Counter(page.file for page in pages)
    for number, page in enumerate(pages):
        yield sample(page, drawn := DRAWN / max(counts[page.file], 80) ** 0.5)
        if page.page_type == "article" and number % 2:
            yield sample(shortened(page, 1 + number % 3), drawn / 2)
    yield from (sample(page, DRAWN_IF_MADE) for page in made_pages(pages))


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
    samples = [*samples_of([page for argument in sys.argv[2:] for page in saved_pages(argument)])]
    for fold in range(FOLDS):
        np.savez(Path(sys.argv[1], f"content{fold}.npz"), **fit([each for each in samples if each.fold != fold]))
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **fit(samples))


if __name__ == "__main__":
    main()
