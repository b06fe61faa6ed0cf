"""What kind of page it is, by gradient-boosted trees over its structure."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from focused.pages.html.declared import Declared
from focused.pages.html.layout import KINDS, Floats, Layout
from focused.records.document import PageType
from focused.records.shipped import load_arrays
from focused.records.urls import SCHEMES

TYPES: tuple[PageType, ...] = ("article", "list", "thread", "product")
_LIST, _SURELY_A_LIST = TYPES.index("list"), 0.7
_SCHEMAS = (
    {"article", "newsarticle", "blogposting", "techarticle", "recipe", "howto"},
    {"collectionpage", "itemlist", "searchresultspage", "offercatalog", "blog"},
    {"discussionforumposting", "qapage", "socialmediaposting"},
    {"product", "productgroup"},
)
_URL_SIGNS = tuple(
    map(
        re.compile,
        [
            r"^/(?:(?:index|default)\.\w+)?$",
            r"/(?:tags?|categor\w+|collections?|search|list|author)(?:[/_.?]|$)|/archives?/?$|/\d{4}(?:/\d\d?)?/?$",
            r"/page/\d|[?&]paged?=|index_\d",
            r"forum|thread|topic|question|discuss|/t/",
            r"/(?:products?|item|goods|dp|p)/",
            r"\d{5}|[^/-]+(?:-[^/-]+){4}",
        ],
    )
)
_DATE = re.compile(r"\d[-/.年月]\d\d?(?:[-/.月日]|$)|^\d\d-\d\d|\d:\d\d|\d,? 20\d\d|[a-z] 20\d\d| ago\b|[时天钟]前")
_PRICE = re.compile(r"[$€£¥￥₹] ?\d|\d ?(?:[€元]|zł|kr|руб)")
_LONGEST_LABEL, _LONGEST_URL, _LONGEST_STUB = 80, 300, 400


def page_features(layout: Layout, likelihoods: Floats, declared: Declared) -> Floats:
    """Counts and shares, over the whole page, its middle and its content."""
    size, is_heading = layout.size, layout.heading > 0
    is_title_link, is_long_link = is_heading & (layout.linked > 0.6), (layout.linked > 0.5) & (size > 24)
    labels = (layout.has_digits & (size < _LONGEST_LABEL)).nonzero()[0].tolist()
    is_dated, is_priced = np.zeros((2, layout.count))
    is_dated[[place for place in labels if _DATE.search(layout.texts[place])]] = 1
    is_priced[[place for place in labels if _PRICE.search(layout.texts[place])]] = 1
    # The page without what it calls its menus, header, footer and sidebars.
    middle = layout.hinted[:4].max(0) < 0.5
    marks = np.array(
        [np.ones(layout.count), is_heading, is_title_link, is_long_link, is_dated, is_priced, layout.heading == 1,
         (layout.heading == 1) & is_title_link, is_heading & (layout.self_linked > 0.5), layout.prose > 60,
         layout.is_sentence, *(layout.kind == KINDS[kind] for kind in ("item", "code", "row", "image"))]
    )  # fmt: skip
    amounts = np.array([size, size * layout.linked, layout.prose, size * (layout.kind == KINDS["code"])])
    views = np.array([np.ones(layout.count), middle, likelihoods]).T
    counts, sizes = marks @ views, amounts @ views
    repeats = [np.bincount(layout.place, mark * middle).max() for mark in marks[:6]]
    # An article's prose is in one box. A thread's, and that of a list of whole posts, is spread over like boxes.
    held = np.sort(np.bincount(layout.ancestors[0], layout.prose * middle, 3))[-3:] / (sizes[2, 1] + 1)
    headings = (is_heading & (middle | (layout.heading == 1))).nonzero()[0]
    prose_start = (layout.prose * likelihoods > 20).argmax()
    over_prose = headings[headings <= prose_start][-2:]
    top = headings[layout.heading[headings] == layout.heading[headings].min(initial=6)]
    # How much of the text stands under a heading that leads to another page, as an excerpt does.
    under_link = is_title_link[np.maximum.accumulate(np.arange(layout.count) * is_heading)] * middle
    own = [
        size @ under_link / (sizes[0, 1] + 1),
        layout.prose @ under_link / (sizes[2, 1] + 1),
        is_title_link[headings].sum() / (len(headings) + 0.01),
        is_title_link[headings[:1]].sum(),
        (size * layout.linked * (layout.kind == KINDS["row"])) @ middle / (sizes[1, 1] + 1),
        is_title_link[over_prose].sum(),
        len(top),
        is_title_link[top].sum() / (len(top) + 0.01),
        (size * likelihoods).max() / (sizes[0, 2] + 1),
        len(declared.title.encode()),
        *(bool(declared.types & schemas) for schemas in _SCHEMAS),
        *(name in declared.first("og:type") for name in ("article", "website", "product")),
        "article:published_time" in declared.meta,
        "rel:next" in declared.meta,
    ]
    shares = [counts[1:] / (counts[0] + 1), sizes[1:] / (sizes[0] + 1), sizes[:, 1:] / (sizes[:, :1] + 1)]
    hinted = [layout.hinted @ middle / (counts[0, 1] + 1), layout.hinted @ (size * likelihoods) / (sizes[0, 2] + 1)]
    parts = [counts, sizes, *shares, counts[1:6, 1] / (sizes[2, 1] + 200), repeats, held, own, *hinted]
    parts += _under_headline(layout, likelihoods, middle, is_dated)
    return np.concatenate(parts, axis=None, dtype=np.float32)


def _under_headline(layout: Layout, likelihoods: Floats, middle: Floats, is_dated: Floats) -> list[Any]:
    """Both may have prose and many links. An article's prose comes first, and a list's is shared among its entries."""
    headline, size = layout.headline, layout.size
    is_entry = (layout.peers > 2) & (layout.spread[0] > 0.7)
    free = layout.prose * ~is_entry * (layout.linked < 0.2) * (layout.heading == 0)
    amounts = np.array([layout.links, free, layout.prose * is_entry, size * layout.is_sentence, is_dated * 20])
    below = (size * (layout.order > headline)).cumsum()
    # The largest group of links that stand alike.
    group = int(np.bincount(layout.place, size * layout.linked * (middle + 0.2) * (1 + (below > 0))).argmax())
    is_member = layout.place == group
    parts = [*((below > 0) & (below - size < reach) for reach in (150, 500, 2000)), middle, likelihoods, is_member]
    views = np.array([*parts, (below > 0) & (layout.order < group)], float).T
    sums, sizes = amounts @ views, size @ views + 1
    of_headline = [layout.named, size[headline], layout.heading[headline], layout.linked[headline], is_entry[headline]]
    of_group = [layout.peers[group], group - headline, sizes[5] / layout.peers[group], sizes[5] / sizes[3]]
    of_content = layout.spread @ (size * likelihoods) / sizes[4]
    return [
        sums / sizes,
        sums[1],
        (free * likelihoods).max(),
        sums[1, 4] / (sums[0, 4] + sums[2, 4] + 50),
        of_headline,
        of_group,
        of_content,
    ]


def url_features(url: str) -> list[int]:
    """A saved page has no address."""
    if not url.startswith(SCHEMES):
        return [0] * len(_URL_SIGNS)
    path = "/" + "".join(url[:_LONGEST_URL].lower().split("/", 3)[3:])
    return [bool(sign.search(path)) for sign in _URL_SIGNS]


def type_probabilities(features: Floats, url: str, trees: Mapping[str, NDArray[Any]] | None = None) -> Floats:
    """In the order of TYPES. The address is weighed apart, by what it adds on sites that the trees never saw."""
    trees = trees or _trees()
    scores = np.array([*structure_scores(features, trees), *url_features(url), 1]) @ trees["blend"]
    odds: Floats = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def structure_scores(features: Floats, trees: Mapping[str, NDArray[Any]]) -> Floats:
    """All trees go down a level together; a leaf leads to itself."""
    nodes = trees["roots"]
    for _ in range(int(trees["depth"])):
        goes_right = features[trees["feature"][nodes]] > trees["threshold"][nodes]
        nodes = trees["children"][2 * nodes + goes_right]
    return np.asarray(trees["value"][nodes].reshape(-1, len(TYPES)).sum(0))


def without_empty_list(probabilities: Floats, layout: Layout, is_content: NDArray[np.bool_]) -> Floats:
    """A few sentences with hardly a link among them are a short article, however large the menus."""
    content = is_content.nonzero()[0]
    if probabilities[_LIST] < _SURELY_A_LIST or not layout.is_sentence[content].any():
        return probabilities
    start, end = min(content[0], max(layout.headline, 0)), content[-1] + 1
    if (
        layout.size[start:end].sum() > _LONGEST_STUB
        or np.count_nonzero(layout.linked[start:end]) > 1
        or (layout.linked * layout.heading)[start:end].any()
    ):
        return probabilities
    rest: Floats = np.where(np.arange(len(TYPES)) == _LIST, 0, probabilities)
    rest[0] += probabilities[_LIST]
    return rest


def type_of(probabilities: Floats) -> int:
    """A list is not kept, so to take an article for one costs more than the reverse."""
    if probabilities[_LIST] >= _SURELY_A_LIST:
        return _LIST
    return int(np.where(np.arange(len(TYPES)) == _LIST, -1, probabilities).argmax())


@cache
def _trees() -> Mapping[str, NDArray[Any]]:
    return load_arrays("page_types")
