"""A page's links, each with its anchor, its surroundings and its place."""

from typing import Any

from focused.pages.html.entries import find_entries
from focused.pages.html.pagers import find_pagers
from focused.pages.html.walk import Walk
from focused.pages.limits import MAX_LINKS
from focused.records.document import LIKELY, NOWHERE, Block, Box, named
from focused.records.page import Link
from focused.records.urls import fingerprint

_CONTEXT_CHARACTERS = 80
_ANCHOR_CHARACTERS = 200
_PATH_BOXES = 4


def place_links(
    walk: Walk, blocks: list[Block], boxes: list[Box], url: str, is_list: bool, nofollow: bool
) -> list[Link]:
    """One link for each distinct target, in page order. One more than MAX_LINKS shows that they were cut."""
    text = " ".join([block.text for block in blocks])
    anchors = [anchor for anchor in walk.anchors if anchor[0].partition("#")[0] != url]
    words = [text[anchor[5] : anchor[6]].strip()[:_ANCHOR_CHARACTERS] for anchor in anchors]
    pagers = find_pagers(anchors, words, blocks, boxes)
    entries, leaders = find_entries(anchors, words, blocks, boxes) if is_list else ({}, set())
    own_key, last = fingerprint(url), len(blocks) - 1
    # Of several links to one page, that which says most of it stands for all.
    best: dict[int, tuple[int, int, str]] = {}
    pager_keys = set()
    for place, anchor in enumerate(anchors):
        key = fingerprint(target := anchor[0].partition("#")[0])
        if key == own_key or target.startswith(NOWHERE) or (len(best) > MAX_LINKS and key not in best):
            continue
        is_content = anchor[4] <= last and blocks[anchor[4]].likelihood >= LIKELY
        rank = 4 * bool(words[place]) + 2 * (place in leaders) + is_content
        if key not in best or rank > best[key][0]:
            best[key] = rank, place, target
        if place in pagers:
            pager_keys.add(key)
    chosen = sorted([(place, key, target, rank) for key, (rank, place, target) in best.items()])
    starts = [*(anchors[each[0]][5] for each in chosen), len(text)]
    rows: list[tuple[Any, ...]] = []
    paths: dict[int, str] = {}
    before, length = _shared(text[: starts[0]], 0)[1], len(text) or 1
    for (place, key, target, rank), following in zip(chosen, starts[1:], strict=True):
        _, node, values, box, block, start, end = anchors[place]
        after, rest = text[end:following].strip(), ""
        if len(after) > _CONTEXT_CHARACTERS:
            after, rest = _shared(after, _CONTEXT_CHARACTERS)
        if (path := paths.get(signature := boxes[box].signature)) is None:
            path = paths[signature] = _path(boxes, box)
        is_barred = nofollow or ("rel" in values and "nofollow" in (values["rel"] or "").lower())
        language = (values["hreflang"] or "").lower().partition("-")[0][:3] if "hreflang" in values else ""
        block = block if block < boxes[box].end else -1
        rows.append((
            target, key, words[place] or _description(node, values), before, after, start * 1000 // length / 1000, path,
            is_barred, language, block, box, rank & 1 == 1 and block >= 0, key in pager_keys, entries.get(place, -1),
            place in leaders,
        ))  # fmt: skip
        before = rest
    return named(Link, rows)


def _description(node: Any, values: dict[str, str | None]) -> str:
    picture = node.css_first("img[alt]") if node.first_child else None
    said = (
        (picture and picture.attrs.get("alt")) or values.get("alt") or values.get("title") or values.get("aria-label")
    )
    return " ".join((said or node.text()).split())[:_ANCHOR_CHARACTERS]


def _shared(text: str, first: int) -> tuple[str, str]:
    """The start and the end of the text between two links. Each is cut at a space close by, if there is one."""
    cut = max(text.find(" ", first, first + 15), first) if first else 0
    start = len(text) - _CONTEXT_CHARACTERS
    start = max(text.find(" ", start, start + 15), start) if start > cut else cut
    return text[:cut], text[start:].strip()


def _path(boxes: list[Box], box: int) -> str:
    names: list[str] = []
    while box and len(names) < _PATH_BOXES:
        names.append(boxes[box].name)
        box = boxes[box].parent
    return " ".join(reversed(names))
