"""Which blocks are the page's own content.

A small neural network guesses at each block, and a second guesses again with its neighbours' guesses in view
(stacked sequential learning; Cohen and Carvalho, 2005).
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress, count
from typing import Protocol

import numpy as np

from focused.pages.html.layout import KINDS, Floats, Layout, without
from focused.pages.html.page_types import TYPES
from focused.records.document import CERTAIN, EXCLUDED, LIKELY, Block, Document
from focused.records.shipped import load_arrays

_MOST, _OUTSIDE, _SURE = 0.7, 0.6, 0.9
_MILDEST, _STRICTEST = 0.05, 0.65  # thresholds
_LEAST_SHARE = 0.25  # if a template takes more of the content than this, the first choice was misled by it


class Template(Protocol):
    """What many pages of a site have shown."""

    def is_content(self, signature: int, block: Block) -> bool | None:
        """False for the site's furniture, True where the site is known to put its content, and None if in doubt."""


def content(document: Document, template: Template | None = None) -> list[Block]:
    return [document.blocks[place] for place in content_indexes(document, template)]


def content_indexes(document: Document, template: Template | None = None) -> list[int]:
    """Selectors overrule the template, and the template overrules the model."""
    blocks, boxes = document.blocks, document.boxes
    chosen = [place for place, block in enumerate(blocks) if block.likelihood >= LIKELY]
    if template is None or not boxes:
        return chosen
    verdicts = [
        block.likelihood == CERTAIN
        if block.likelihood in (EXCLUDED, CERTAIN)
        else template.is_content(boxes[block.box].signature, block)
        for block in blocks
    ]
    lost = sum(len(blocks[place].text) for place in chosen if verdicts[place] is False)
    if lost > _LEAST_SHARE * sum(len(blocks[place].text) for place in chosen):
        chosen += _chosen_anew(document, [verdict is not False for verdict in verdicts])
    likely = set(chosen)
    return [place for place, verdict in enumerate(verdicts) if verdict or (verdict is None and place in likely)]


def first_guess(features: Floats, weights: Mapping[str, Floats] | None = None) -> Floats:
    """Enough to tell the page's type by."""
    return guess(features, weights or _weights(), "first")


def second_guess(layout: Layout, features: Floats, first: Floats, types: Floats) -> Floats:
    """`types` has the probability of each of TYPES: replies are a thread's content, and not an article's."""
    guesses = guess(stacked(layout, features, first, types), _weights(), "second")
    if types[TYPES.index("article")] > 0.5:
        guesses = _gathered(layout, _without_teasers(layout, guesses))
    return _settled(layout, _leaning(layout, guesses))


def stacked(layout: Layout, features: Floats, first: Floats, types: Floats) -> Floats:
    return np.concatenate([features, layout.context(first), types[:, None].repeat(layout.count, 1)], dtype=np.float32)


def guess(features: Floats, weights: Mapping[str, Floats], stage: str) -> Floats:
    hidden = np.maximum(features.T @ weights[f"{stage}_hidden"] + weights[f"{stage}_bias"], 0)
    return 0.5 + np.tanh((hidden @ weights[f"{stage}_output"] + weights[f"{stage}_offset"]) / 2) / 2


def _without_teasers(layout: Layout, guesses: Floats) -> Floats:
    """Excerpts of other pages, each under its link, may outweigh a short story that stands before them."""
    is_link, is_below = (layout.linked > 0.6) & (layout.size > 24), layout.order > layout.headline
    follows_link = np.convolve(is_link, [0, 1, 1])[: layout.count] > 0
    is_teaser = is_below & (layout.peers > 2) & (layout.spread[0] > _SURE)
    is_teaser &= layout.by_place(follows_link * 1.0) > _MOST * layout.peers
    is_story = is_below & (layout.order < is_teaser.argmax()) & (layout.prose > 30) & (layout.heading == 0)
    if not is_story.any() or layout.named <= 0.4:
        return guesses
    guesses = np.where(is_teaser, guesses / 10, guesses)
    if np.average(guesses[is_story], weights=layout.size[is_story]) >= 0.5:
        return guesses
    best = layout.place[(is_story * layout.prose * (guesses + 0.02)).argmax()]
    return np.where(layout.place == best, np.maximum(guesses, _MOST), guesses)


def _gathered(layout: Layout, guesses: Floats) -> Floats:
    """An article is in one box. What lies outside a box that has most of it needs more to speak for it."""
    mass, is_inside = guesses * layout.size, layout.inside_best((guesses - 0.5) * layout.size) > 0
    return np.where(is_inside, guesses, _OUTSIDE * guesses) if mass[is_inside].sum() > _MOST * mass.sum() else guesses


def _leaning(layout: Layout, guesses: Floats) -> Floats:
    """The less sure the model is of a page, the more it pays to keep. The threshold is then mapped to one half."""
    mass = guesses * layout.size
    sureness = float(mass @ guesses / (mass.sum() + 1e-9))
    return np.interp(guesses, [0, max(_STRICTEST * sureness**2, _MILDEST), 1], [0, 0.5, 1])


def _settled(layout: Layout, guesses: Floats) -> Floats:
    """A table is kept or left whole, and a page that has any text has some content."""
    if (rows := (layout.kind == KINDS["row"]).nonzero()[0]).size:
        tables, weight = (np.diff(rows, prepend=-2) > 1).cumsum() - 1, np.sqrt(layout.size[rows]) + 1
        mean, unlinked = (
            np.bincount(tables, each[rows] * weight) / np.bincount(tables, weight)
            for each in (guesses, layout.unlinked)
        )
        # A table of data that a paragraph of the content leads to belongs with it.
        before = (rows[np.diff(rows, prepend=-2) > 1] - 1).clip(min=0)
        is_led_to = (layout.kind[before] == KINDS["paragraph"]) & (guesses[before] > _SURE) & (unlinked > _SURE)
        guesses[rows] = np.maximum(mean, 0.5 * is_led_to)[tables]
    if guesses.max(initial=0, where=layout.size > 0) < 0.5:
        worth = guesses * (layout.unlinked + 0.01) * np.sqrt(layout.size)
        guesses[worth > worth.max() / 2] = 0.5
    return guesses


def percentages(guesses: Floats, pinned: Sequence[tuple[int, int, int]] = ()) -> list[int]:
    """Where some content is pinned, nothing else is content. What is excluded is so even inside that."""
    found = (guesses * 100).astype(int).clip(EXCLUDED + 1, CERTAIN - 1)
    if any(pin == CERTAIN and start < end for pin, start, end in pinned):
        found[:] = EXCLUDED
    for pin, start, end in sorted(pinned, reverse=True):
        found[start:end] = pin
    return list(found.tolist())


def _chosen_anew(document: Document, is_left: list[bool]) -> list[int]:
    if not any(is_left):
        return []
    layout = without(document.blocks, document.boxes, f"{document.window_title}\n{document.title}", is_left)
    features, types = layout.features(), np.array([each == document.page_type for each in TYPES], np.float32)
    found = percentages(second_guess(layout, features, first_guess(features), types))
    return [place for place, each in zip(compress(count(), is_left), found, strict=True) if each >= LIKELY]


@cache
def _weights() -> Mapping[str, Floats]:
    return load_arrays("content")
