"""All that is known of a URL, as numbers to learn from."""

from dataclasses import dataclass

import numpy as np

from focused.records.reason import Message
from focused.records.terms import Floats, Ints, TermIds
from focused.strategies import Evidence
from focused.strategies.learning.link_features import KIND_SHIFT, FeatureKind, sparse_ids
from focused.strategies.learning.places import PLACE_NAMES

PARENTS = Message("verdicts of the pages that link here")
ANCHORS = Message("anchors are like the topic")
MEANING = Message("anchors mean something close to the topic")
CONTEXT = Message("text around the links is like the topic")
ENTRY = Message("its title and excerpt on a list are like the topic")
LIST = Message("the list that holds it is on the topic")
URL = Message("URL is like the topic")
KIND = Message("looks like an article, not a list")
PLACE = Message("place on the page, and number of links beside it")
# Each dense feature: what it tells, and its weight in the regression before the crawl has learned anything.
DENSE = {
    "one": (PLACE, 0.0),
    "verdict": (PARENTS, 0.2),
    "best_verdict": (PARENTS, 0.05),
    "relevant": (PARENTS, 0.1),
    "others": (PARENTS, -0.05),
    "share": (PARENTS, 0.1),
    "nearness": (PARENTS, 0.05),
    "anchor": (ANCHORS, 0.3),
    "best_anchor": (ANCHORS, 0.1),
    "keyword": (ANCHORS, 0.0),
    "meaning": (MEANING, 0.3),
    "best_meaning": (MEANING, 0.0),
    "learned_meaning": (MEANING, 0.0),
    "learned_context": (CONTEXT, 0.0),
    "entry_keyword": (ENTRY, 0.0),
    "list_keyword": (LIST, 0.0),
    "context": (CONTEXT, 0.3),
    "context_meaning": (CONTEXT, 0.0),
    "entry": (ENTRY, 0.1),
    "entry_meaning": (ENTRY, 0.0),
    "list_name": (LIST, 0.2),
    "list_meaning": (LIST, 0.0),
    "list_verdict": (LIST, 0.0),
    "list_news": (LIST, 0.0),
    "list_promise": (LIST, 0.0),
    "url": (URL, 0.2),
    "url_meaning": (URL, 0.0),
    "is_entry": (KIND, 0.0),
    "is_pager": (KIND, -0.1),
    "words": (KIND, 0.0),
    "names_a_group": (KIND, -0.1),
    "names_an_index": (KIND, 0.0),
    "is_dated": (KIND, -0.1),
    "page_number": (KIND, 0.0),
    "from_lists": (PLACE, 0.0),
    "in_content": (PLACE, 0.0),
    "position": (PLACE, 0.0),
    "crowd": (PLACE, 0.0),
}
# How freely each kind of sparse feature may explain a verdict, in the order of FeatureKind.
_SCALES = np.array([0.5, 0.5, 0.3, 0.2, 0.3, 0.3, 0.3, 0.2, 0.5, 1.0])
_SLOT_BITS = 19
SLOTS = 1 << _SLOT_BITS
# The prior was trained without an embedding model. That model's cosine adds to what the word vectors say.
_EMBEDDING_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Features:
    """`dense` has a row for each URL and a column for each of DENSE. The other arrays run parallel."""

    dense: Floats
    rows: Ints
    sparse: TermIds
    slots: Ints  # where in a table each is kept
    groups: Ints  # one for each URL and kind of feature
    values: Floats


def features_of(evidence: Evidence) -> Features:
    each = np.arange(len(evidence))
    parts = [(each, sparse_ids(FeatureKind[name.upper()], evidence[name].clip(min=0))) for name in PLACE_NAMES]
    of_links = np.frombuffer(b"".join(evidence.terms), "<u4")
    parts.append((np.repeat(each, [len(terms) // 4 for terms in evidence.terms]), of_links))
    rows, found = map(np.concatenate, zip(*parts, strict=True))
    kinds = found >> KIND_SHIFT
    groups = rows * len(FeatureKind) + kinds
    # No IDF weights, and no products of the dense features: neither finds more.
    values = _SCALES[kinds] / np.sqrt(np.bincount(groups)[groups])
    # Fibonacci hashing, so that a feature's kind counts.
    slots = (found * np.uint32(2654435769) >> (32 - _SLOT_BITS)).astype(np.int64)
    return Features(_dense_of(evidence), rows, found, slots, groups, values)


def _dense_of(evidence: Evidence) -> Floats:
    known = dict(zip(evidence.layout.names, np.where(evidence.values > -np.inf, evidence.values, 0).T, strict=True))
    links, titled = np.maximum(known["links"], 1), np.maximum(known["titled"], 1)
    known |= {"one": np.ones(len(evidence)), "others": known["links"] - known["relevant"]}
    known |= {name: known[name] / links for name in ("verdict", "from_lists", "in_content", "position", "crowd")}
    known |= {name: known[name] / titled for name in ("anchor", "meaning", "learned_meaning", "words")}
    known |= {
        name: known[name] / np.maximum(links, titled)
        for name in ("context", "context_meaning", "learned_context", "embedding")
    }
    known |= {name: np.log1p(known[name].clip(min=0)) for name in ("relevant", "others", "share", "list_promise")}
    known |= {name: np.log1p(known[name]) / 3 for name in ("keyword", "entry_keyword", "list_news", "page_number")}
    known["meaning"] = known["meaning"] + _EMBEDDING_SHARE * known["embedding"]
    known["crowd"] = known["crowd"] / 4
    return np.column_stack([known[name] for name in DENSE])
