"""Which blocks are the page's own content.

A small neural network guesses at each block, and a second guesses again with its neighbours' guesses in view
(stacked sequential learning; Cohen and Carvalho, 2005).
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Protocol

import numpy as np

from focused.pages.html.arrays import load_arrays
from focused.pages.html.layout import KINDS, Floats, Layout
from focused.records.document import CERTAIN, EXCLUDED, LIKELY, Block, Document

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
        chosen = _chosen_anew(document, [verdict is not False for verdict in verdicts])
    likely = set(chosen)
    return [place for place, verdict in enumerate(verdicts) if verdict or (verdict is None and place in likely)]


def likelihoods(layout: Layout, weights: Mapping[str, Floats] | None = None) -> Floats:
    weights = weights or _weights()
    features = layout.features()
    first = guess(features, weights, "first")
    return settled(layout, guess(np.concatenate([features, layout.context(first)]), weights, "second"))


def guess(features: Floats, weights: Mapping[str, Floats], stage: str) -> Floats:
    hidden = np.maximum(features.T @ weights[f"{stage}_hidden"] + weights[f"{stage}_bias"], 0)
    return 0.5 + np.tanh((hidden @ weights[f"{stage}_output"] + weights[f"{stage}_offset"]) / 2) / 2


def settled(layout: Layout, guesses: Floats) -> Floats:
    """A table is kept or left whole, and a page that has any text has some content."""
    if (rows := (layout.kind == KINDS["row"]).nonzero()[0]).size:
        tables, weight = (np.diff(rows, prepend=-2) > 1).cumsum() - 1, np.sqrt(layout.size[rows]) + 1
        guesses[rows] = (np.bincount(tables, guesses[rows] * weight) / np.bincount(tables, weight))[tables]
    best = guesses.max(initial=1e-6, where=layout.size > 0)
    return np.minimum(guesses * max(0.8 / best, 1), 1)


def percentages(guesses: Floats, pinned: Sequence[tuple[int, int, int]] = ()) -> list[int]:
    """Where some content is pinned, nothing else is content. What is excluded is so even inside that."""
    found = (guesses * 100).astype(int).clip(EXCLUDED + 1, CERTAIN - 1)
    if any(pin == CERTAIN and start < end for pin, start, end in pinned):
        found[:] = EXCLUDED
    for pin, start, end in sorted(pinned, reverse=True):
        found[start:end] = pin
    return list(found.tolist())


def _chosen_anew(document: Document, is_left: list[bool]) -> list[int]:
    """As if the page had never had the other blocks."""
    places, before = [place for place, left in enumerate(is_left) if left], [0, *accumulate(is_left)]
    if not places:
        return []
    boxes = [(*box[:4], before[box.start], before[box.end]) for box in document.boxes]
    found = percentages(likelihoods(Layout([document.blocks[place] for place in places], boxes)))
    return [place for place, likelihood in zip(places, found, strict=True) if likelihood >= LIKELY]


@cache
def _weights() -> Mapping[str, Floats]:
    return load_arrays("content")
