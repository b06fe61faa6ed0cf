"""Fit weights.npz, and report cross-validated figures. No site is in both the training and the test part of a fold.

usage: python -m models.page_types.train FOLDS FILE.jsonl.xz[=TYPE] ...

FOLDS is the folder that the content model's training filled: each page is read with weights that never saw its site,
and each fold's trees are left there too. ../content/samples.py describes the files, and README.md credits those behind
the shipped trees.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from focused.pages.html.content import first_guess
from focused.pages.html.page_types import (
    TYPES,
    page_features,
    structure_scores,
    type_of,
    type_probabilities,
    url_features,
)
from focused.records.urls import host_of
from models.content.samples import FOLDS, Saved, saved_pages
from models.content.variants import made_pages, shortened, stripped

ROUNDS, DEPTH = 100, 5
FROM_A_SITE = 60  # pages of each type that are trained on
WEIGHTS = {"made": 0.4, "stripped": 0.5, "shortened": 0.5}  # of a variant, where a real page has 1


class Sample(NamedTuple):
    file: str
    variant: str
    url: str
    fold: int
    label: int
    features: np.ndarray


def samples_of(pages: list[Saved], folder: Path) -> Iterator[Sample]:
    weights = [dict(np.load(folder / f"content{fold}.npz")) for fold in range(FOLDS)]

    def sample(page: Saved, variant: str = "") -> Sample:
        layout = page.layout()
        features = page_features(layout, first_guess(layout.features(), weights[page.fold]), page.declared)
        return Sample(page.file, variant, page.url, page.fold, TYPES.index(page.page_type), features)

    for number, page in enumerate(pages):
        yield sample(page)
        if page.page_type in ("article", "list") and number % 3 == 0:
            yield sample(stripped(page, number % 2 == 0), "stripped")
        if page.page_type == "article" and page.labels is not None and number % 2:
            yield sample(shortened(page, 2 + number % 3), "shortened")
    yield from (sample(page, "made") for page in made_pages(pages))


def drawn_from(samples: list[Sample]) -> tuple[list[Sample], list[float]]:
    """With their weights. A site counts as the root of its pages, and a type as the root of its sites."""
    sites: dict[tuple[str, int, str], list[Sample]] = {}
    for each in sorted(samples, key=lambda each: crc32(each.url.encode())):
        sites.setdefault((host_of(each.url), each.label, each.variant), []).append(each)
    drawn, weights, totals = [], [], Counter()
    for pages in sites.values():
        for each in pages[:FROM_A_SITE]:
            drawn.append(each)
            weights.append(len(pages[:FROM_A_SITE]) ** -0.5 * WEIGHTS.get(each.variant, 1))
            totals[each.label] += weights[-1]
    return drawn, [weight / totals[each.label] ** 0.5 for each, weight in zip(drawn, weights, strict=True)]


def fit_blend(samples: list[Sample], folds: list[dict[str, np.ndarray]]) -> np.ndarray:
    """Each page counts with its address and without, as a saved page has none."""
    drawn, weights = drawn_from(samples)
    scores = [structure_scores(each.features, folds[each.fold]) for each in drawn]
    urls = ["" if each.variant == "made" else each.url for each in drawn] + [""] * len(drawn)
    rows = [[*own, *url_features(url)] for own, url in zip(2 * scores, urls, strict=True)]
    model = LogisticRegression(C=3, max_iter=1000)
    model.fit(rows, 2 * [each.label for each in drawn], 2 * [each / np.mean(weights) for each in weights])
    return np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)


def fit(samples: list[Sample]) -> dict[str, np.ndarray]:
    drawn, weights = drawn_from(samples)
    model = GradientBoostingClassifier(
        n_estimators=ROUNDS, max_depth=DEPTH, learning_rate=0.09, subsample=0.7, max_features=0.08, min_samples_leaf=8,
        init="zero", random_state=0,
    )  # fmt: skip
    model.fit([each.features for each in drawn], [each.label for each in drawn], sample_weight=weights)
    return as_arrays(model)


def as_arrays(model: GradientBoostingClassifier) -> dict[str, np.ndarray]:
    trees = [each.tree_ for each in model.estimators_.ravel()]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        pairs = np.stack([tree.children_left, tree.children_right], 1)
        children.append(root + np.where(pairs < 0, np.arange(tree.node_count)[:, None], pairs).ravel())
    return {
        "roots": roots,
        "depth": np.array(DEPTH),
        "children": np.concatenate(children),
        "feature": np.concatenate([tree.feature.clip(0) for tree in trees]),
        "threshold": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "value": np.concatenate([tree.value.ravel() * model.learning_rate for tree in trees]).astype(np.float32),
    }


def report(samples: list[Sample], folds: list[dict[str, np.ndarray]]) -> None:
    for file in dict.fromkeys(each.file for each in samples if not each.variant):
        pages = [each for each in samples if each.file == file and not each.variant]
        true = np.array([each.label for each in pages])
        for has_url in (True, False):
            chances = (type_probabilities(each.features, each.url * has_url, folds[each.fold]) for each in pages)
            said = np.array([*map(type_of, chances)])
            is_said, is_list = said == TYPES.index("list"), true == TYPES.index("list")
            print(
                f"{file}, {len(pages)} pages {'with' if has_url else 'without'} their address:",
                f"F1 {f1_score(true, said, labels=np.unique(true), average='macro'):.3f},",
                f"list or not {(is_said == is_list).mean():.3f}",
                f"({(is_list & ~is_said).sum()} lists missed, {(is_said & ~is_list).sum()} false)",
            )


def main() -> None:
    folder = Path(sys.argv[1])
    samples = [*samples_of([page for argument in sys.argv[2:] for page in saved_pages(argument)], folder)]
    folds = [fit([each for each in samples if each.fold != fold]) for fold in range(FOLDS)]
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **fit(samples), blend=fit_blend(samples, folds))
    for fold, trees in enumerate(folds):
        trees["blend"] = fit_blend([each for each in samples if each.fold != fold], folds)
        np.savez(folder / f"page_types{fold}.npz", **trees)
    report(samples, folds)


if __name__ == "__main__":
    main()
