"""Fit weights.npz, and report cross-validated figures. No site is in both the training and the test part of a fold.

usage: python -m models.page_types.train FOLDS FILE.jsonl.xz[=TYPE] ...

FOLDS is the folder that the content model's training filled: each page is read with weights that never saw its site,
and each fold's trees are left there too. A row has `html`, and `url` or `path`. Its type is its `page_type`, or the
file's TYPE, or else follows from its `labels`. README.md names the sources of the shipped trees.
"""

import json
import lzma
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import f1_score

from focused.pages.html.content import first_guess
from focused.pages.html.declared import read_declared
from focused.pages.html.layout import Layout
from focused.pages.html.page_types import TYPES, page_features, type_of, type_probabilities, url_features
from focused.records.urls import host_of
from models.content.train import FOLDS, address_of, fold_of, walk_of

ROUNDS, DEPTH = 100, 5
FROM_A_SITE = 60  # pages of each type that are trained on
FROM_ONE_SITE_WEBS = 400  # pages that are read
LABELS = {"list": "list"} | dict.fromkeys(["post", "student", "faculty", "staff", "course", "project"], "article")


class Sample(NamedTuple):
    file: str
    url: str
    fold: int
    label: int
    features: np.ndarray


def rows_of(argument: str) -> Iterator[tuple[str, str, str, str]]:
    """The file's name, and each page's address, HTML and type. A packed web marks its own links with "@"."""
    name, _, given = argument.partition("=")
    file, read = Path(name).name.partition(".")[0], 0
    with lzma.open(name) as lines:
        for row in map(json.loads, lines):
            label = row.get("page_type") or given or LABELS.get(row["labels"][0].partition(".")[0])
            if "url" in row:
                yield file, address_of(row["url"]), row["html"], label
            elif not row.get("site"):
                if (read := read + 1) > FROM_ONE_SITE_WEBS:
                    return
                yield file, f"http://{file}{row['path']}", row["html"].replace('href="@', 'href="'), label
            elif label:
                site, _, path = row["path"][1:].partition("/")
                html = row["html"].replace(f'href="@/{site}', 'href="').replace('href="@/', 'href="//')
                yield file, f"http://{site.replace('~', 'blog')}/{path}", html, label


def load(argument: str, folder: Path) -> Iterator[Sample]:
    weights = [dict(np.load(folder / f"content{fold}.npz")) for fold in range(FOLDS)]
    for file, url, html, label in rows_of(argument):
        walk, fold = walk_of(url, html), fold_of(url)
        if walk.writer.blocks:
            layout = Layout(walk.writer.blocks, walk.boxes)
            features = page_features(
                layout, first_guess(layout.features(), weights[fold]), read_declared(walk.declaring), url
            )
            yield Sample(file, url, fold, TYPES.index(label), features)


def without_url(features: np.ndarray) -> np.ndarray:
    unknown = url_features("")
    return np.concatenate([features[: -len(unknown)], unknown], dtype=np.float32)


def fit(samples: list[Sample]) -> dict[str, np.ndarray]:
    """A site counts as the root of its pages. Half the pages lose their address, so that structure must suffice."""
    sites: dict[tuple[str, int], list[Sample]] = {}
    for each in sorted(samples, key=lambda each: crc32(each.url.encode())):
        sites.setdefault((host_of(each.url), each.label), []).append(each)
    drawn = [(each, len(pages[:FROM_A_SITE]) ** -0.5) for pages in sites.values() for each in pages[:FROM_A_SITE]]
    rows = [without_url(each.features) if place % 2 else each.features for place, (each, _) in enumerate(drawn)]
    labels, weights, totals = [each.label for each, _ in drawn], [weight for _, weight in drawn], Counter()
    for label, weight in zip(labels, weights, strict=True):
        totals[label] += weight
    model = GradientBoostingClassifier(
        n_estimators=ROUNDS, max_depth=DEPTH, learning_rate=0.09, subsample=0.7, max_features=0.08, min_samples_leaf=8,
        init="zero", random_state=0,
    )  # fmt: skip
    model.fit(
        rows,
        labels,
        sample_weight=[weight * totals[label] ** -0.5 for label, weight in zip(labels, weights, strict=True)],
    )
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
    for file in dict.fromkeys(each.file for each in samples):
        pages, figures = [each for each in samples if each.file == file], []
        true = np.array([each.label for each in pages])
        for change in (np.asarray, without_url):
            said = np.array([type_of(type_probabilities(change(each.features), folds[each.fold])) for each in pages])
            is_right = (said == TYPES.index("list")) == (true == TYPES.index("list"))
            f1 = f1_score(true, said, labels=np.unique(true), average="macro")
            figures.append(f"list or not {is_right.mean():.3f}, F1 {f1:.3f}")
        print(f"{file}, {len(pages)} pages: {figures[0]}; without the address: {figures[1]}")


def main() -> None:
    folder = Path(sys.argv[1])
    samples = [sample for argument in sys.argv[2:] for sample in load(argument, folder)]
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **fit(samples))
    folds = [fit([each for each in samples if each.fold != fold]) for fold in range(FOLDS)]
    for fold, trees in enumerate(folds):
        np.savez(folder / f"page_types{fold}.npz", **trees)
    report(samples, folds)


if __name__ == "__main__":
    main()
