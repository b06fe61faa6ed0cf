"""A page's blocks and boxes as arrays, and the features of each block that the content model reads."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, compress
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from focused.pages.html.hints import HINTS
from focused.records.document import Kind

Floats = NDArray[np.floating[Any]]
Indexes = NDArray[np.intp]

KINDS = {kind: place for place, kind in enumerate(get_args(Kind))}
_LETTER, _WIDE, _DIGIT, _CAPITAL, _STOP, _COMMA, _SIGN, _SPACE = range(8)
_ONE_HOT = np.eye(len(KINDS))
_ANCESTORS = 4
_TITLE = list(HINTS).index("title")
_HOLDERS = 5  # the last hints name what holds content, and say more the more it holds
_SHORTEST_PROSE = 40  # below this size, text is as likely a label


class Layout:
    """Takes rows with a Block's and a Box's fields. A size counts characters, and a Chinese one for three."""

    def __init__(self, blocks: Sequence[Sequence[Any]], boxes: Sequence[Sequence[Any]], titles: str) -> None:
        kinds, texts, spans, levels, nestings, _, box, linked, self_linked, *_ = zip(*blocks, strict=True)
        parents, _, signatures, hints, starts, ends = zip(*boxes, strict=True)
        self.count, self.texts = len(texts), texts
        numbers = [[*map(KINDS.__getitem__, kinds)], levels, box, linked, self_linked]
        numbers += [[*map(len, each)] for each in (texts, spans, nestings)]
        self.kind, level, self.box, out, back, length, self.spans, self.depth = np.array(numbers, np.intp)
        self.parent, signature, self.hints, self.start, self.end = np.array([parents, signatures, hints, starts, ends])
        self.heading = np.where(self.kind == KINDS["heading"], level, 0)
        self.characters, self.is_sentence = _characters(texts, length)
        self.has_digits = self.characters[:, _DIGIT] > 0
        self.size = length + 2.0 * self.characters[:, _WIDE]
        self.characters = self.characters / (length[:, None] + 1)
        self.linked, self.self_linked = np.minimum(np.array([out, back]) / np.maximum(length, 1), 1)
        self.unlinked = np.maximum(1 - self.linked - self.self_linked, 0)
        self.prose = np.maximum(self.size * self.unlinked - _SHORTEST_PROSE, 0)
        self.order, self.links = np.arange(self.count), self.size * (1 - self.unlinked)
        # Blocks that stand alike are peers, and share a place: the index of the first of them.
        self.place = _firsts(signature[self.box].tolist())
        self.ancestors = self._ancestors()
        self.box_prose = self.by_box(self.prose)
        self.hinted = self._hinted()
        self.headline, self.named = self._headline(titles)
        self.peers = np.bincount(self.place)[self.place]
        self.spread = self._spread()

    def by_box(self, values: Floats) -> Floats:
        """Sums over each box's blocks, along the last axis."""
        sums = np.zeros((*values.shape[:-1], self.count + 1))
        values.cumsum(-1, out=sums[..., 1:])
        return np.asarray(sums.take(self.end, -1) - sums.take(self.start, -1))

    def by_place(self, values: Floats) -> Floats:
        """For each block, the sum over those that stand alike."""
        return np.asarray(np.bincount(self.place, values)[self.place], float)

    def inside_best(self, worth: Floats) -> Floats:
        """1 for the blocks of the box whose blocks are worth most together."""
        best, inside = self.by_box(worth).argmax(), np.zeros(self.count)
        inside[self.start[best] : self.end[best]] = 1
        return inside

    def features(self) -> Floats:
        """A row for each feature, a column for each block."""
        size, prose, ones = self.size, self.prose, np.ones(self.count)
        links, all_prose, order, headline = self.links, prose.sum() + 1, self.order, self.headline
        counts, sizes, linked, headings = self.by_box(np.array([ones, size, links, self.heading > 0]))
        sizes += 1
        of_boxes = [np.log1p(counts) / 3, np.log1p(sizes / (counts + 1)) / 3, linked / sizes, self.box_prose / sizes]
        around = np.array([*of_boxes, self.box_prose / all_prose, headings / (counts + 1)])[:, self.ancestors]
        own = np.array([np.log1p(size) / 3, 1 - self.unlinked, self.is_sentence, self.heading > 0])
        alike, alike_size = self.peers, self.by_place(size) + 1
        passed = prose.cumsum() - prose
        first = _firsts(self.texts)
        rows = [
            self.self_linked,
            np.log1p(self.spans),
            np.minimum(self.depth, 3),
            self.heading == 1,
            self.heading == 2,
            first < order,
            np.log(np.bincount(first)[first]),
            order / self.count,
            (prose.cumsum() - prose / 2) / all_prose,
            np.arcsinh(order - headline) / 3,
            np.arcsinh((passed - passed[headline]) / 500),
            np.log1p(self._leads_since(headline)),
            *self._with(headline),
            order == headline,
            ones * self.named,
            *self.spread,
            np.arcsinh((passed[self.place] - passed[headline]) / 300),
            *self._since_opening(),
            np.log(alike) / 2,
            np.log(alike_size / alike) / 3,
            self.by_place(links) / alike_size,
            self.by_place(prose) / all_prose,
            self.inside_best(prose - links - 5),
            self.inside_best(prose - 0.6 * all_prose / (size.sum() + 1) * size - 3 * links),
            ones * np.log(all_prose) / 8,
            ones * links.sum() / (size.sum() + 1),
        ]
        parts: list[Any] = [own, *beside(own), rows, self.characters.T, _ONE_HOT[:, self.kind], self.hinted]
        return np.concatenate([*parts, around.reshape(-1, self.count)], dtype=np.float32)

    def context(self, likelihoods: Floats) -> Floats:
        """Further features, from a first guess at each block: content comes in runs, and fills its box."""
        weight = np.sqrt(self.size) + 1
        weighted, mass = likelihoods * weight, likelihoods * self.size
        sums, weights, masses = self.by_box(np.array([weighted, weight, mass]))
        all_mass = mass.sum() + 1
        around = np.array([sums / (weights + 0.01), masses / all_mass])[:, self.ancestors]
        before, after = beside(likelihoods[None])
        rows = [
            likelihoods,
            self.by_place(weighted) / self.by_place(weight),
            self.inside_best(weighted - weight / 2),
            self.inside_best(mass - self.size / 2),
            np.minimum((mass.cumsum() - mass) / all_mass * 10, 1),
            np.minimum((all_mass - mass.cumsum()) / all_mass * 10, 1),
            np.full(self.count, np.log(all_mass) / 8),
            *self._since_headline(weighted - weight / 2),
        ]
        near = [before, after, beside(before)[0], beside(after)[1]]
        return np.concatenate([rows, *near, around.reshape(-1, self.count)], dtype=np.float32)

    def _headline(self, titles: str) -> tuple[int, float]:
        """The block most like a headline, and how much of the window's title it is, from 0 to 1."""
        worth = (self.heading == 1) * 1.5 + (self.heading > 0) * (0.5 + 0.5 * self.hinted[_TITLE]) - 1.5 * self.linked
        named = np.zeros(self.count)
        for place in compress(range(self.count), map(titles.__contains__, self.texts)):
            if len(text := self.texts[place]) > 1:
                named[place] = min(self.size[place] / 80, 0.6) + 0.4 * (
                    titles.startswith(text) or titles.endswith(f"\n{text}")
                )
        best = int((worth + 3 * named - 0.5 * self.order / self.count).argmax())
        return best, named[best]

    def _spread(self) -> Floats:
        """How far apart a block's peers are. Paragraphs follow each other; between two teasers or comments stand a
        link, a heading or a date."""
        last = np.empty(self.count, np.intp)
        last[self.place] = self.order
        last, gaps = last[self.place], np.maximum(self.peers - 1, 1)
        between = np.array([self.linked > 0.5, self.heading > 0, self.has_digits & (self.size < 50)]).cumsum(1)
        each = np.minimum((between[:, last] - between[:, self.place]) / gaps, 2)
        return np.concatenate([each, [np.log1p((last - self.place + 1 - self.peers) / gaps)]])

    def _since_opening(self) -> list[Floats]:
        """What lies between each block and the first prose under the headline."""
        is_prose = (self.prose > 30) & (self.heading == 0)
        opening = self.headline + int(is_prose[self.headline :].argmax())
        is_after = self.order > opening
        without_prose = self.order - np.maximum.accumulate(self.order * (is_prose | ~is_after))
        return [
            self.place == self.place[opening],
            self.ancestors[0] == self.ancestors[0, opening],
            np.log1p(np.maximum.accumulate(without_prose)) / 2,
            np.log1p(((self.linked > 0.5) & is_after).cumsum()) / 2,
        ]

    def _since_headline(self, worth: Floats) -> list[Floats]:
        """How much content has come since the headline, and the deepest fall since it began: an article that has
        ended seldom starts again."""
        gained = (np.maximum(worth, 0) * (self.order > self.headline)).cumsum()
        sums = (worth * (gained > 4)).cumsum()
        return [np.log1p(gained) / 3, np.log1p(np.maximum.accumulate(np.maximum.accumulate(sums) - sums)) / 2]

    def _leads_since(self, headline: int) -> Floats:
        """How many headings that lead to other pages lie between the headline and each block."""
        leads: Floats = ((self.heading > 0) & (self.linked > 0.5)).cumsum(dtype=float)
        return np.asarray(np.maximum(leads - leads[headline], 0))

    def _with(self, headline: int) -> Floats:
        """1 for the blocks of the smallest box with the headline and a paragraph's worth of prose, or a page's."""
        inside = np.zeros((2, self.count))
        holders = ((self.start <= headline) & (self.end > headline)).nonzero()[0]
        for row, least in enumerate((250, 1200)):
            box = holders[max((self.box_prose[holders] > least).sum() - 1, 0)]
            inside[row, self.start[box] : self.end[box]] = 1
        return inside

    def _ancestors(self) -> Indexes:
        """For each block, the nearest boxes that each hold more than the last. Mere wrappers do not count."""
        held, above = self.end - self.start, self.parent
        while (is_wrapper := (held[above] == held) & (above > 0)).any():
            above = np.where(is_wrapper, above[above], above)
        found = [np.where(held[self.box] > 1, self.box, above[self.box])]
        for _ in range(_ANCESTORS - 1):
            found.append(above[found[-1]])
        return np.array(found)

    def _hinted(self) -> Floats:
        """A hint on a box that holds all the prose, as in class="has-sidebar", says little of any one block."""
        hinted = self.hints.nonzero()[0]
        bits = np.unpackbits(self.hints[hinted].astype("<u8").view(np.uint8), bitorder="little")
        found, hint = np.divmod(bits.view(bool).nonzero()[0], 64)
        box, width = hinted[found], self.count + 1
        share = self.box_prose[box] / (self.box_prose[0] + 1)
        weight = np.where(hint < len(HINTS) - _HOLDERS, 1 - 0.9 * share, 0.3 + 0.7 * share)
        edges = np.concatenate([hint * width + self.start[box], hint * width + self.end[box]])
        steps = np.bincount(edges, np.concatenate([weight, -weight]), len(HINTS) * width)
        return np.asarray(np.minimum(steps.cumsum().reshape(-1, width)[:, :-1], 1.0))


def without(
    blocks: Sequence[Sequence[Any]], boxes: Sequence[Sequence[Any]], titles: str, is_left: Sequence[bool]
) -> Layout:
    """As if the page had never had the other blocks."""
    before = [0, *accumulate(map(int, is_left))]
    return Layout([*compress(blocks, is_left)], [(*box[:4], before[box[4]], before[box[5]]) for box in boxes], titles)


def beside(rows: Floats) -> tuple[Floats, Floats]:
    """The values of the block before each, and of the block after."""
    padded = np.zeros((len(rows), rows.shape[1] + 2))
    padded[:, 1:-1] = rows
    return padded[:, :-2], padded[:, 2:]


def _firsts(values: Sequence[Any]) -> Indexes:
    """For each value, the index of the first that equals it."""
    seen: dict[Any, int] = {}
    return np.fromiter(map(seen.setdefault, values, range(len(values))), np.intp, len(values))


def _characters(texts: Sequence[str], lengths: Indexes) -> tuple[Floats, NDArray[np.bool_]]:
    """How many of each class each text has, and whether it ends as a sentence does."""
    codes = np.frombuffer(" ".join(["", *texts]).encode("utf-32-le", "replace"), np.uint32)
    classes = _classes().take(codes, mode="clip")
    owners = np.repeat(np.arange(0, 8 * len(texts), 8), lengths + 1)
    counts = np.bincount(owners + classes, minlength=8 * len(texts)).reshape(-1, 8)
    return counts.astype(float), classes[(lengths + 1).cumsum() - 1] == _STOP


@cache
def _classes() -> NDArray[np.uint8]:
    table = np.full(0x10000, _LETTER, np.uint8)
    table[:128] = table[0x2000:0x2C00] = table[-1] = _SIGN
    table[0x3040:0xD7B0] = _WIDE
    table[ord("a") : ord("z") + 1], table[ord("A") : ord("Z") + 1] = _LETTER, _CAPITAL
    for characters, kind in (("0123456789", _DIGIT), (".!?。！？।", _STOP), (",;，；、،", _COMMA), (" \n\t", _SPACE)):
        table[[*map(ord, characters)]] = kind
    return table
