"""What one link says about its target, and what a fetched page revealed."""

from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from focused.classifiers.base import Classifier
from focused.language.segmenter import Segmenter
from focused.language.vectors import entry_rows, row_sums, run_matrix
from focused.records.terms import Floats, TermIds
from focused.records.urls import url_text
from focused.strategies import Evidence, Layout, Links
from focused.strategies.learning.places import CUE_NAMES, PLACE_NAMES, read_url

KIND_SHIFT = 28
_FADING = 0.5  # of nearness to the topic, with each off-topic page
_CONTEXT = 4
_WIDE = 8


class FeatureKind(IntEnum):
    """A sparse feature is a hash of something that links can have in common. Its top bits say what."""

    PARENT = 0
    BLOCK = 1
    ELEMENT = 2
    HOST = 3
    SECTION = 4
    FOLDER = 5
    SHAPE = 6
    OWN_SHAPE = 7
    ANCHOR = 8
    CONTEXT = 9


LAYOUT = Layout(
    sums=(
        *("links", "titled", "verdict", "relevant", "share", "from_lists", "in_content", "position", "crowd"),
        *("anchor", "context", "meaning", "context_meaning", "embedding", "words"),
        *("learned_meaning", "learned_context"),
    ),
    maxima=(
        *("best_verdict", "nearness", "best_anchor", "best_meaning", "keyword", "entry_keyword", "list_keyword"),
        *("is_entry", "entry", "entry_meaning", "list_name", "list_meaning", "list_verdict"),
        *("is_pager", "list_news", "list_promise"),
        *("url", "url_meaning", *PLACE_NAMES, *CUE_NAMES),  # every link gives the same, so a maximum keeps it
        *("was_list", "revealed", "revealed_worth"),  # known once the page is fetched
    ),
    max_terms=96,
)


def sparse_ids(kind: FeatureKind, hashes: ArrayLike) -> TermIds:
    return (np.asarray(hashes, np.int64) & ((1 << KIND_SHIFT) - 1) | kind << KIND_SHIFT).astype(np.uint32)


def observe(links: Links, classifier: Classifier) -> Evidence:
    pages, size = [visit.analysis.page for visit in links.visits], len(links)
    verdict = links.from_visits([visit.verdict.score for visit in links.visits])
    crowd = links.from_visits([len(page.links) for page in pages])
    on_list = links.from_visits([page.page_type == "list" for page in pages])
    # A sitemap or a feed has no text: it names a URL, and speaks neither for nor against it.
    on_page = links.from_visits([bool(page.blocks or page.title) for page in pages])
    position, in_content, is_pager, titled = np.array(
        [(link.position, link.in_content, link.is_pager, bool(link.anchor)) for link in links.links], float
    ).T
    is_entry = np.maximum(links.leads_entry * np.maximum(in_content, 0.5), titled * (1 - on_page))

    names = run_matrix(links.segmenter.runs([f"{page.title} {url_text(page.url)}" for page in pages]))
    texts = vstack([links.anchor_terms, links.context_terms(_WIDE), links.entry_terms, links.url_terms, names], "csr")
    cuts = size * np.arange(1, 5)
    anchor, context, entry, url, name = np.split(_likeness(classifier, texts), cuts)
    stated, learned = classifier.affinity(texts).T
    meaning, context_meaning, entry_meaning, url_meaning, name_meaning = np.split(stated, cuts)
    learned_meaning, learned_context, *_ = np.split(learned, cuts)
    keywords = np.isin(texts.indices, whole_ids(links.segmenter, tuple(classifier.topic.keywords)))
    keyword, _, entry_keyword, url_keyword, name_keyword = np.split(row_sums(texts, keywords), cuts)

    # What a list is named for holds for its entries and its further pages, but not for its menus.
    is_listed = on_list * np.maximum(is_entry == 1, is_pager)
    news = is_entry * _are_new(links)
    return LAYOUT.build(
        size,
        _sparse_of(links, on_page > 0),
        links=on_page,
        titled=titled,
        verdict=on_page * verdict,
        relevant=links.from_visits([visit.verdict.relevant for visit in links.visits]),
        share=on_page * verdict / np.sqrt(crowd),
        from_lists=on_page * on_list,
        in_content=in_content,
        position=position,
        crowd=on_page * np.log(crowd),
        anchor=anchor,
        context=context,
        meaning=meaning,
        context_meaning=context_meaning,
        embedding=classifier.closeness([link.anchor or url_text(link.url) for link in links.links]),
        words=np.log1p(np.diff(links.anchor_terms.indptr)),
        best_verdict=on_page * verdict,
        nearness=on_page * np.maximum(verdict, _FADING * links.known("nearness")),
        best_anchor=anchor,
        best_meaning=meaning,
        keyword=np.maximum(keyword, url_keyword),
        entry_keyword=entry_keyword,
        list_keyword=is_listed * links.from_visits(name_keyword > 0),
        learned_meaning=learned_meaning,
        learned_context=learned_context,
        is_entry=is_entry,
        entry=entry,
        entry_meaning=entry_meaning,
        list_name=is_listed * links.from_visits(name),
        list_meaning=is_listed * links.from_visits(name_meaning),
        list_verdict=is_listed * verdict,
        is_pager=is_pager,
        list_news=is_pager * links.from_visits(_by_visit(links, news)),
        list_promise=is_pager * links.from_visits(_by_visit(links, news * anchor.clip(min=0) ** 2)),
        url=url,
        url_meaning=url_meaning,
        **dict(zip(PLACE_NAMES + CUE_NAMES, np.array([read_url(link.url) for link in links.links]).T, strict=True)),
        was_list=0.0,
        revealed=0.0,
        revealed_worth=0.0,
    )


@lru_cache(16)
def whole_ids(segmenter: Segmenter, keywords: tuple[str, ...]) -> TermIds:
    """A phrase's own id comes before those of its words."""
    return np.array([each for word in keywords for each in segmenter.ids(word)[:1]], np.uint32)


def look_back(links: Links, scores: Floats) -> Evidence:
    """Squared, so that many poor links are worth less than one good one."""
    found, are_new = LAYOUT.blank(len(links.visits)), _are_new(links)
    found["was_list"][:] = [visit.analysis.page.page_type == "list" for visit in links.visits]
    found["revealed"][:] = _by_visit(links, are_new)
    found["revealed_worth"][:] = _by_visit(links, are_new * scores.clip(0, 1) ** 2)
    return found


def _are_new(links: Links) -> NDArray[np.bool_]:
    """A URL that only a sitemap has named is new to the first page that gives its title."""
    return np.asarray(links.earlier["links"] + links.earlier["titled"] == 0)


def _by_visit(links: Links, values: ArrayLike) -> Floats:
    return np.asarray(np.bincount(links.source, np.asarray(values, float), len(links.visits)), float)


def _likeness(classifier: Classifier, rows: csr_array) -> Floats:
    """A few words have a small cosine with a whole topic; its root spreads them out."""
    cosine = classifier.leaning(rows)
    return np.asarray(np.sign(cosine) * np.sqrt(np.abs(cosine)))


def _sparse_of(links: Links, on_page: NDArray[np.bool_]) -> list[bytes]:
    parents = np.array([visit.entry.key for visit in links.visits], np.int64)[links.source][on_page]
    elements = np.array([crc32(link.path.encode()) for link in links.links], np.int64)[on_page]
    each, context = np.flatnonzero(on_page), links.context_terms(_CONTEXT)
    parts = [
        (each, sparse_ids(FeatureKind.PARENT, parents)),
        (each, sparse_ids(FeatureKind.BLOCK, parents ^ elements)),
        (each, sparse_ids(FeatureKind.ELEMENT, elements)),
        (entry_rows(links.anchor_terms), sparse_ids(FeatureKind.ANCHOR, links.anchor_terms.indices)),
        (entry_rows(context), sparse_ids(FeatureKind.CONTEXT, context.indices)),
    ]
    rows, found = map(np.concatenate, zip(*parts, strict=True))
    packed = found[np.argsort(rows, kind="stable")].astype("<u4").tobytes()
    ends = 4 * np.cumsum(np.bincount(rows, minlength=len(links)))
    return [packed[start:end] for start, end in pairwise([0, *ends.tolist()])]
