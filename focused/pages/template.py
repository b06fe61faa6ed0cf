"""A site's template: what its pages have around their content.

Repeating is not enough, since content repeats too. Each page's body is found first, as the box that holds what no other
page says, and only what stands outside it can be template. A place is a box's signature.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, compress, takewhile
from typing import Self
from zlib import crc32

import numpy as np

from focused.pages.fingerprints import has_price, without_dates
from focused.pages.html.content import content_indexes
from focused.pages.html.hints import HINTS
from focused.records.document import CERTAIN, EXCLUDED, LIKELY, Block
from focused.records.page import Page

LEAST_PAGES = 3  # that must agree
_MOST, _LEAST_SHARE = 0.8, 0.25  # of the pages that have a place, and of all
_IN_BODY = 0.9  # the share of a page's own text
_LEAST_OWN = 12  # bytes: a page with less of its own is a copy
_PROSE = 80  # bytes
_MOST_BLOCKS, _MOST_PLACES = 1500, 250
_HASH = "<u4"
_FRAME = HINTS["nav"] | HINTS["aside"] | HINTS["footer"]
_PARAGRAPH = re.compile(r"p\b")
_HOLDER = re.compile(r"(?:div|article|section|main|td|body|center|form)\b|$")


@dataclass(frozen=True, slots=True)
class SiteTemplate:
    """Each rule is a 32-bit hash: of a block to leave out, of a place of the frame, or of a place of the body."""

    rules: frozenset[int] = frozenset()
    knows_places: bool = True

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(frozenset(np.frombuffer(data, _HASH).tolist()))

    def is_content(self, signature: int, block: Block) -> bool | None:
        if self.knows_places and block.likelihood < LIKELY and _body_rule(signature) in self.rules:
            return True
        is_framed = self.knows_places and signature in self.rules and (_is_link(block) or _is_label(block))
        if is_framed or _block_rule(signature, block) in self.rules:
            return None if block.likelihood >= LIKELY and _is_label(block) and has_price(block.text) else False
        return None

    def fit(self, page: Page, asked: set[int] | None = None) -> Page:
        """The page under this template, whichever it had before. `asked` is `rules_for(page)`, if at hand."""
        overruled = []
        if not self.rules.isdisjoint(rules_for(page) if asked is None else asked):
            # A list may have its entries where other pages have their menus.
            kept = set(content_indexes(page, replace(self, knows_places=teaches(page))))
            overruled = [
                (at, CERTAIN - 1 if at in kept else EXCLUDED)
                for at, block in enumerate(page.blocks)
                if (at in kept) != (block.likelihood >= LIKELY)
            ]
        return page if overruled == page.overruled else _with(page, overruled)

    def stripped(self, page: Page) -> Page:
        """For comparing versions, where more than the content counts. A label that changes may be the news."""
        if not (self.rules and page.boxes):
            return page
        template = replace(self, knows_places=teaches(page))
        gone = [
            (at, EXCLUDED)
            for at, block in enumerate(page.blocks)
            if page.likelihoods[at] < LIKELY
            and _is_link(block)
            and template.is_content(page.boxes[block.box].signature, block) is False
        ]
        return replace(page, overruled=page.overruled + gone)


def rules_for(page: Page) -> set[int]:
    """The rules that would change its content."""
    rules: set[int] = set()
    for block in page.blocks if page.boxes else ():
        signature = page.boxes[block.box].signature
        if LIKELY <= block.likelihood < CERTAIN:
            rules.update((signature, _block_rule(signature, block)))
        elif EXCLUDED < block.likelihood < LIKELY:
            rules.add(_body_rule(signature))
    return rules


def pack_rules(rules: Iterable[int]) -> bytes:
    return np.array(sorted(rules), _HASH).tobytes()


def _block_rule(signature: int, block: Block) -> int:
    said = block.text or " " + "".join(span[3] for span in block.spans)  # an image has only its URL
    return crc32(said.encode(errors="replace"), signature)


def _body_rule(signature: int) -> int:
    return signature ^ 0xFFFFFFFF


def _with(page: Page, overruled: list[tuple[int, int]]) -> Page:
    moved = {at: page.blocks[at].likelihood for at, _ in page.overruled} | dict(overruled)
    links = [
        each._replace(in_content=moved[each.block] >= LIKELY) if each.block in moved else each for each in page.links
    ]
    return replace(page, overruled=overruled, links=links)


@dataclass(slots=True)
class _Place:
    pages: list[Page] = field(default_factory=list)
    inside: int = 0  # on how many of them it is in the body
    chosen: float = 0  # and on how many the one-page model keeps it
    with_links: int = 0  # and on how many it has only links
    holders: defaultdict[int, list[Page]] = field(default_factory=lambda: defaultdict(list))  # by a block's rule


def learn(sample: Iterable[Page]) -> SiteTemplate:
    pages = [each for each in sample if teaches(each)]
    keys = [[_block_rule(page.boxes[block.box].signature, block) for block in page.blocks] for page in pages]
    counts = Counter(key for each in keys for key in set(each))
    places: defaultdict[int, _Place] = defaultdict(_Place)
    voters = []
    for page, its_keys in zip(pages, keys, strict=True):
        is_own = [counts[key] < LEAST_PAGES for key in its_keys]
        if (found := _body(page, is_own)) is None:
            continue
        voters.append(page)
        (body, story), by_place = found, defaultdict(list)
        for at, block in enumerate(page.blocks):
            by_place[page.boxes[block.box].signature].append(at)
        for signature, indexes in by_place.items():
            place = places[signature]
            place.pages.append(page)
            place.inside += any(at in body for at in indexes)
            place.with_links += all(_is_link(page.blocks[at]) for at in indexes)
            place.chosen += sum(page.blocks[at].likelihood >= LIKELY for at in indexes) / len(indexes)
            for key, at in {its_keys[at]: at for at in indexes if not (is_own[at] or at in body)}.items():
                is_fact = _is_label(page.blocks[at]) and (at in story or page.page_type == "product")
                if not is_fact:
                    place.holders[key].append(page)
    repeated, frame, inner = Counter[int](), [], []
    for signature, place in places.items():
        if (count := len(place.pages)) < LEAST_PAGES:
            continue
        if count - place.inside >= _MOST * count:
            usual = {key: len(held) for key, held in place.holders.items() if _is_usual(held, place, voters)}
            repeated.update(usual)
            # A box of links is the same box when its links have rotated.
            if count - place.chosen >= _MOST * count or (usual and place.with_links >= _MOST * count):
                frame.append(signature)
        elif min(place.inside, place.chosen) >= _MOST * count:
            inner.append(_body_rule(signature))
    rules = [*frame[:_MOST_PLACES], *inner[:_MOST_PLACES], *(key for key, _ in repeated.most_common(_MOST_BLOCKS))]
    return SiteTemplate(frozenset(rules))


def teaches(page: Page) -> bool:
    """A list repeats what other pages say."""
    return bool(page.boxes) and page.page_type != "list"


def _body(page: Page, is_own: Sequence[bool]) -> tuple[range, range] | None:
    """The blocks of the page's body, and those from its headline to the end of its own text."""
    blocks, boxes = page.blocks, page.boxes
    sizes = [
        len(block.text.encode()) if own and block.text != page.title and not _is_link(block) else 0
        for block, own in zip(blocks, is_own, strict=True)
    ]
    if sum(sizes) < _LEAST_OWN or (sum(sizes) < _PROSE and _is_stamp(compress(blocks, sizes))):
        return None
    sums = [0, *accumulate(size * (block.likelihood + 5) for size, block in zip(sizes, blocks, strict=True))]
    least = _IN_BODY * sums[-1]
    box = next(box for box in reversed(boxes) if sums[box.end] - sums[box.start] >= least and _HOLDER.match(box.name))
    first, *_, last = 2 * [at for at in range(box.start, box.end) if sizes[at]]
    headline = next((at for at in reversed(range(first)) if blocks[at].text == page.title), first)
    # On a copy or a translation, the page's own text may be its frame. Its headline then leads to other prose.
    is_doubtful = not is_own[headline] or all(block.likelihood < LIKELY for block in compress(blocks, sizes))
    if is_doubtful and any(not (_is_link(block) or _is_label(block)) for block in blocks[headline + 1 : box.start]):
        return None
    # What follows in the same box is a standard paragraph, until something shows that the page's frame has begun.
    is_bare = box.end - box.start == len(blocks)
    ends = [at for at in range(last + 1, box.end) if _is_link(blocks[at])][:1]
    later = [each for each in boxes if each.start > last and not _PARAGRAPH.match(each.name)]
    ends += [each.start for each in later if each.hints & _FRAME or (is_bare and _HOLDER.match(each.name))]
    return range(max(box.start, headline), min([box.end, *ends])), range(headline, last + 1)


def _is_stamp(blocks: Iterable[Block]) -> bool:
    return len(without_dates("\n".join(block.text for block in blocks)).strip().encode()) < _LEAST_OWN


def _is_usual(held: Sequence[Page], place: _Place, pages: Sequence[Page]) -> bool:
    """Within the folder and the languages of the pages that hold the block: a host may serve several sites."""
    if len(held) < LEAST_PAGES:
        return False
    if len(held) >= _MOST * len(pages):
        return True
    folder = _folder(min(urls := [page.url for page in held]), max(urls))
    languages = {page.language for page in held}
    with_place, alike = (
        sum(page.language in languages and page.url.startswith(folder) for page in each)
        for each in (place.pages, pages)
    )
    return len(held) >= max(_MOST * with_place, _LEAST_SHARE * alike)


def _folder(first: str, last: str) -> str:
    pairs = zip(first.split("/")[:-1], last.split("/")[:-1], strict=False)
    return "".join(f"{part}/" for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _is_link(block: Block) -> bool:
    return 2 * (block.linked + block.self_linked) > len(block.text)


def _is_label(block: Block) -> bool:
    """Or a value: it is too short for prose."""
    return not _is_link(block) and len(block.text.encode()) < _PROSE
