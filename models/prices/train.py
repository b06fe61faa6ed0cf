"""Fit weights.json, and report cross-validated figures. No site is in both the training and the test part of a fold.

usage: train.py PRODUCTS.jsonl.xz ARTICLES.jsonl.xz [MORE_PAGES_WITHOUT_OFFERS.jsonl.xz ...]

A row has `url` and `html`; a product's also has `price`, a list of accepted values. The shipped weights come from every
second page of Zyte's product-extraction-benchmark and article-extraction-benchmark (MIT), and of the Chinese articles
and forums of OpenDataLab's magic-html (Apache-2.0).
"""

import json
import lzma
import sys
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.model_selection import GroupKFold

from focused.features.deals.extraction import offers_of
from focused.features.deals.extraction.picker import Candidate, candidates, pick
from focused.features.deals.extraction.reading import Reading
from focused.records.page import Download
from focused.records.urls import suffix_list

# There are few pages, so the weights are drawn towards what each feature plainly means, and not towards zero.
PRIOR = {
    "declared": 3, "in meta": 2, "in scripts": 0.5, "often in scripts": 0, "repeated": 0, "old elsewhere": -1,
    "markup alone": 0, "first after heading": 1, "early after heading": 1, "below an old price": 1.5,
    "above its neighbour": -0.5, "struck": -3, "old": -0.5, "aside": -3, "hidden": -1, "no sign": -0.5, "prose": -1.5,
    "now label": 1.5, "price label": 1.5, "price name": 1, "price name near": 1, "now name": 0.5, "fee name": -1.5,
    "product name": 0.5, "elsewhere name": -1, "in link": -1, "in list": -0.5, "in margin": -1, "stressed": 0.5,
    "before heading": -0.5, "far from heading": -0.5, "far in tree": -0.5, "near button": 1,
    "none": 1.5, "none: marked price": -3, "none: product": -2, "none: article": 2, "none: buy button": -3,
    "none: long read": 0.5, "none: little else": -2, "old beside a lower price": -2.5,
    "under other products": -1.5, "one of many alike": -0.7,
}  # fmt: skip
PULL = 1.0
FOLDS = 10


@dataclass
class Sample:
    file: str
    site: str
    accepted: set[Decimal]
    page: Reading
    choices: list[Candidate]


def load(file: str) -> list[Sample]:
    samples = []
    with lzma.open(file) as lines:
        for row in map(json.loads, lines):
            page = Reading(Download(row["url"], 200, {}, row["html"].encode("utf-8-sig")))
            accepted = set(map(Decimal, row.get("price", [])))
            samples.append(Sample(file, suffix_list()(row["url"]).domain, accepted, page, candidates(page)))
    return samples


def fit(samples: list[Sample]) -> dict[str, float]:
    """Maximise the chance, under a softmax over each page's candidates, of picking a right one."""
    pages = []
    for sample in samples:
        right = np.array([each.amount in (sample.accepted or {None}) for each in sample.choices])
        if right.any() and not right.all():
            rows = [[each.features.get(name, 0) for name in PRIOR] for each in sample.choices]
            pages.append((np.array(rows, float), right))
    prior = np.array(list(PRIOR.values()), float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = PULL * np.square(weights - prior).sum() / 2, PULL * (weights - prior)
        for rows, right in pages:
            scores = rows @ weights
            total += logsumexp(scores) - logsumexp(scores[right])
            slope += softmax(scores) @ rows - softmax(scores[right]) @ rows[right]
        return total, slope

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B", tol=1e-5).x
    return dict(zip(PRIOR, weights.round(3).tolist(), strict=True))


def cross_validate(samples: list[Sample]) -> list[Decimal | None]:
    """The first offer's price on each page, by a model that never saw its site."""
    prices: list[Decimal | None] = [None] * len(samples)
    for train, test in GroupKFold(FOLDS).split(samples, groups=[sample.site for sample in samples]):
        weights = fit([samples[at] for at in train])
        for at in test:
            offers = offers_of(samples[at].page, pick(samples[at].choices, weights))
            prices[at] = offers[0].price if offers else None
    return prices


def main(files: list[str]) -> None:
    samples = [sample for file in files for sample in load(file)]
    results = list(zip(samples, cross_validate(samples), strict=True))
    for file in files:
        own = [(sample.accepted, price) for sample, price in results if sample.file == file]
        claimed, true = sum(price is not None for _, price in own), sum(bool(accepted) for accepted, _ in own)
        hits = sum(price in accepted for accepted, price in own)
        figure = f"price F1 {2 * hits / (claimed + true):.3f}" if true else f"{claimed} with a price"
        print(f"{Path(file).name}: {len(own)} pages, {figure}")
    Path(__file__).with_name("weights.json").write_text(json.dumps(fit(samples), indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
