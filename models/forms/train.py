"""Fit weights.npz, and report cross-validated figures. No site is in both the training and the test part of a fold.

usage: train.py FORMS.jsonl.xz

A row has `url`, `html` and `forms`: a letter for each form in page order, where s is search; X and - are unlabelled.
The shipped weights come from every second page of Formasaurus (github.com/scrapinghub/Formasaurus, MIT), with the
labels that its authors gave.
"""

import json
import lzma
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from focused.features.forms.markup import find_forms
from focused.features.forms.markup.classifier import BIAS, features, is_searchable
from focused.features.forms.markup.form import Form
from focused.features.forms.markup.safety import refusal
from focused.records.page import Download
from focused.records.urls import suffix_list

FOLDS = 10
LEAST_SITES = 3  # a word that fewer sites use is their own
STRENGTH = 3.0
LEAST_CHANCE = 0.7  # to miss a database costs less than to take another form for one
NEVER_SENT = "lrcmbp"  # login, registration, contact or comment, mailing list, order, password recovery


class Sample(NamedTuple):
    site: str
    kind: str
    form: Form
    features: dict[str, float]


def load(file: str) -> list[Sample]:
    """Parsers disagree on broken markup, so a page is left out if its labels and its forms differ in number."""
    samples = []
    with lzma.open(file) as lines:
        for row in map(json.loads, lines):
            forms = find_forms(Download(row["url"], 200, {}, row["html"].encode("utf-8-sig")))
            if len(forms) == len(row["forms"]):
                site, pairs = suffix_list()(row["url"]).domain, zip(row["forms"], forms, strict=True)
                samples += [Sample(site, kind, form, features(form)) for kind, form in pairs if kind not in "X-"]
    return samples


def fit(samples: list[Sample]) -> dict[str, float]:
    sites = Counter(name for name, _ in {(name, each.site) for each in samples for name in each.features})
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {name: value for name, value in each.features.items() if sites[name] >= LEAST_SITES} for each in samples
    )
    model = LogisticRegression(C=STRENGTH, max_iter=1000).fit(rows, [each.kind == "s" for each in samples])
    bias = model.intercept_[0] - np.log(LEAST_CHANCE / (1 - LEAST_CHANCE))
    return dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True)) | {BIAS: bias}


def cross_validate(samples: list[Sample]) -> np.ndarray:
    """Whether each form is searchable, by a model that never saw its site."""
    said = np.zeros(len(samples), bool)
    for train, test in GroupKFold(FOLDS).split(samples, groups=[each.site for each in samples]):
        weights = fit([samples[at] for at in train])
        said[test] = [is_searchable(samples[at].form, weights) for at in test]
    return said


def main(file: str) -> None:
    samples = load(file)
    said, true = cross_validate(samples), np.array([each.kind == "s" for each in samples])
    print(f"{len(samples)} forms on {len({each.site for each in samples})} sites; {true.sum()} of them search")
    print(f"precision {true[said].mean():.3f}, recall {said[true].mean():.3f}")
    passes = np.array([refusal(each.form) is None for each in samples])
    harmful = np.array([each.kind in NEVER_SENT for each in samples])
    print(f"the rule alone lets through {passes[harmful].sum()} of {harmful.sum()} forms that must never be sent,")
    print(f"and {passes[true].sum()} search forms; with the model, {(passes & said)[harmful].sum()} and", end=" ")
    print((passes & said)[true].sum())
    weights = fit(samples)
    arrays = {"names": np.array(list(weights)), "weights": np.array(list(weights.values()), np.float32)}
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **arrays)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
