"""All that is known of a URL, as numbers to learn from."""

from dataclasses import dataclass

import numpy as np

from focused.records.reason import Message
from focused.records.terms import Floats, Ints, TermIds
from focused.strategies import Evidence
from focused.strategies.learning.link_features import KIND_SHIFT, PLACES, FeatureKind, sparse_ids

# What each dense feature is worth before the crawl has learned anything.
PRIOR = {
    Message("what any link is worth"): 0.0,
    Message("mean verdict of the pages that link here"): 0.2,
    Message("best verdict of a page that links here"): 0.05,
    Message("links from relevant pages"): 0.1,
    Message("links from other pages"): -0.05,
    Message("links from relevant pages with few links"): 0.1,
    Message("nearness to a relevant page"): 0.05,
    Message("anchors are like the topic"): 0.3,
    Message("best anchor is like the topic"): 0.1,
    Message("text around the links is like the topic"): 0.3,
    Message("URL is like the topic"): 0.2,
    Message("anchors mean something close to the topic"): 1.5,
    Message("place on the page"): 0.0,
    Message("number of links beside it"): 0.0,
}
# Each kind of sparse feature: what it tells, and how freely it may explain a verdict.
_KINDS = {
    FeatureKind.PARENT: (Message("how other links from the same pages turned out"), 0.5),
    FeatureKind.BLOCK: (Message("how links in the same list or block turned out"), 0.5),
    FeatureKind.ELEMENT: (Message("how links in such HTML elements turned out"), 0.3),
    FeatureKind.ANCHOR: (Message("how links with these anchor words turned out"), 0.5),
    FeatureKind.CONTEXT: (Message("how links among these words turned out"), 1.0),
    FeatureKind.HOST: (Message("how the host turned out"), 0.2),
    FeatureKind.SECTION: (Message("how this part of the site turned out"), 0.3),
    FeatureKind.FOLDER: (Message("how this folder turned out"), 0.3),
    FeatureKind.SHAPE: (Message("how URLs of this pattern turned out"), 0.3),
}
KIND_NAMES = {kind: name for kind, (name, _) in _KINDS.items()}
_SCALES = np.array([_KINDS[kind][1] for kind in FeatureKind])


@dataclass(frozen=True, slots=True)
class Features:
    """`dense` has a row for each URL and a column for each of PRIOR. The other arrays run parallel."""

    dense: Floats
    rows: Ints
    sparse: TermIds
    values: Floats


def features_of(evidence: Evidence) -> Features:
    each, links = np.arange(len(evidence)), np.maximum(evidence["links"], 1)
    parts = [(each, sparse_ids(kind, evidence[name].clip(min=0))) for kind, name in PLACES.items()]
    of_links = np.frombuffer(b"".join(evidence.terms), "<u4")
    parts.append((np.repeat(each, [len(terms) // 4 for terms in evidence.terms]), of_links))
    rows, found = map(np.concatenate, zip(*parts, strict=True))
    kinds = found >> KIND_SHIFT
    groups = rows * len(FeatureKind) + kinds
    # No IDF weights, and no products of the dense features: neither finds more.
    values = _SCALES[kinds] / np.sqrt(np.bincount(groups)[groups])
    dense = [
        np.ones(len(each)),
        evidence["verdict"] / links,
        evidence["best_verdict"].clip(min=0),
        np.log1p(evidence["relevant"]),
        np.log1p(evidence["links"] - evidence["relevant"]),
        np.log1p(evidence["share"]),
        evidence["nearness"].clip(min=0),
        evidence["anchor"] / links,
        evidence["best_anchor"].clip(min=0),
        evidence["context"] / links,
        evidence["url"] / links,
        evidence["meaning"] / links,
        evidence["position"] / links,
        evidence["crowd"] / links / 4,
    ]
    return Features(np.column_stack(dense), rows, found, values)
