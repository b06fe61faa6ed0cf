"""What one link says about its target."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from focused.classifiers.base import Classifier
from focused.records.terms import Floats, Ints, TermIds
from focused.strategies import Evidence, Layout, Links
from focused.strategies.batches import url_text

KIND_SHIFT = 28
_FADING = 0.5  # of nearness to the topic, with each off-topic page
_CONTEXT = 4
_WIDE = 8
_NAME = re.compile(r"[^\W_]+(?:[-_%+]+[^\W_]+)*")


class FeatureKind(IntEnum):
    """A sparse feature is a hash of something that links can have in common. Its top bits say what."""

    PARENT = 0
    BLOCK = 1
    ELEMENT = 2
    ANCHOR = 3
    CONTEXT = 4
    HOST = 5
    SECTION = 6
    FOLDER = 7
    SHAPE = 8


# These features belong to the URL itself. Every link gives the same value, so a maximum keeps it.
PLACES = {
    FeatureKind.HOST: "host",
    FeatureKind.SECTION: "section",
    FeatureKind.FOLDER: "folder",
    FeatureKind.SHAPE: "shape",
}
LAYOUT = Layout(
    sums=("links", "verdict", "relevant", "share", "anchor", "context", "url", "meaning", "position", "crowd"),
    maxima=("best_verdict", "best_anchor", "nearness", *PLACES.values()),
    max_terms=96,
)


def sparse_ids(kind: FeatureKind, hashes: ArrayLike) -> TermIds:
    return (np.asarray(hashes, np.int64) & ((1 << KIND_SHIFT) - 1) | kind << KIND_SHIFT).astype(np.uint32)


def _hashes_of(texts: list[str]) -> Ints:
    return np.array([crc32(text.encode()) for text in texts], np.int64)


def _likeness(classifier: Classifier, rows: csr_array) -> Floats:
    """A few words have a small cosine with a whole topic; its root spreads them out."""
    cosine = classifier.leaning(rows)
    return np.asarray(np.sign(cosine) * np.sqrt(np.abs(cosine)))


def observe(links: Links, classifier: Classifier) -> Evidence:
    verdict = links.from_visits([visit.verdict.score for visit in links.visits])
    crowd = links.from_visits([len(visit.analysis.page.links) for visit in links.visits])
    # Taken once. A later classifier has learned the fetched page's own title, so comparing again gains nothing.
    anchor = _likeness(classifier, links.anchor_terms)
    return LAYOUT.build(
        len(links),
        _sparse_of(links),
        links=1.0,
        verdict=verdict,
        relevant=links.from_visits([visit.verdict.relevant for visit in links.visits]),
        share=verdict / np.sqrt(crowd),
        anchor=anchor,
        context=_likeness(classifier, links.context_terms(_WIDE)),
        url=_likeness(classifier, links.url_terms),
        **dict(zip(PLACES.values(), np.array([_places(link.url) for link in links.links]).T, strict=True)),
        meaning=classifier.closeness([link.anchor or url_text(link.url) for link in links.links]),
        position=np.array([link.position for link in links.links]),
        crowd=np.log(crowd),
        best_verdict=verdict,
        best_anchor=anchor,
        nearness=np.maximum(verdict, _FADING * links.known("nearness")),
    )


def _rows_of(matrix: csr_array) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


@lru_cache(20_000)
def _places(url: str) -> tuple[int, ...]:
    """Hashes of the host, of its top folder, of the URL's own folder, and of the path with its names blanked."""
    _, _, host, path = url.split("/", 3)
    folder = path.partition("?")[0].rpartition("/")[0]
    texts = (host, f"{host}/{folder.partition('/')[0]}", f"{host}/{folder}", _NAME.sub("a", path))
    return tuple(crc32(text.encode()) for text in texts)


def _sparse_of(links: Links) -> list[bytes]:
    """The words of the URL are left out: they would use up the room for the features of later links."""
    parents = np.array([visit.entry.key for visit in links.visits], np.int64)[links.source]
    elements = _hashes_of([link.path for link in links.links])
    each, context = np.arange(len(links)), links.context_terms(_CONTEXT)
    parts = [
        (each, sparse_ids(FeatureKind.PARENT, parents)),
        (each, sparse_ids(FeatureKind.BLOCK, parents ^ elements)),
        (each, sparse_ids(FeatureKind.ELEMENT, elements)),
        (_rows_of(links.anchor_terms), sparse_ids(FeatureKind.ANCHOR, links.anchor_terms.indices)),
        (_rows_of(context), sparse_ids(FeatureKind.CONTEXT, context.indices)),
    ]
    rows, found = map(np.concatenate, zip(*parts, strict=True))
    packed = found[np.argsort(rows, kind="stable")].astype("<u4").tobytes()
    return [packed[start:end] for start, end in pairwise([0, *(4 * np.cumsum(np.bincount(rows))).tolist()])]
