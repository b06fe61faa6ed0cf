"""Where the site files a page: its own tags and categories, and its breadcrumbs."""

import re
from itertools import pairwise

from focused.pages.html.declared import Declared
from focused.pages.html.hints import HINTS
from focused.pages.html.walk import Walk
from focused.records.document import LIKELY, Block, Box

_TAG_URL = re.compile(r"/(?:tags?|categor(?:y|ies)|label)/[^/]|[/=]Category(?::|%3A)|[?&](?:tag|cat)=", re.I)
_ELSEWHERE = HINTS["aside"] | HINTS["nav"] | HINTS["related"] | HINTS["card"]
_TRAIL = re.compile(r"(?:[当當]前|所在|您的|现在的)位置\s*[:：]?|you are here\s*:?", re.I)
_STEP = re.compile(r"\s*(?:[>»›→]+|\s/\s)\s*")
_MOST, _LONGEST = 20, 60
_REACH, _TRAIL_REACH = 8, 12  # blocks


def find_tags(walk: Walk, blocks: list[Block], boxes: list[Box], headline: int, declared: Declared) -> list[str]:
    """Links to tags count under the headline and at the content's end. Elsewhere they are the site's tag cloud."""
    names = [*declared.meta.get("article:tag", []), *declared.meta.get("article:section", [])]
    names += declared.said("articleSection")
    end = next((place for place in range(len(blocks) - 1, 0, -1) if blocks[place].likelihood >= LIKELY), 0)
    linked = []
    for url, node, values, box, block, _, _ in walk.anchors:
        if -2 <= block - headline <= _REACH or -2 <= block - end <= _REACH:
            is_tag = "tag" in (values.get("rel") or "").split() or _TAG_URL.search(url)
            if is_tag and not _is_elsewhere(boxes, box, headline):
                linked.append(" ".join(node.text().split()).lstrip("# "))
    names += linked if len(linked) <= _MOST else []
    return [name for name in dict.fromkeys(names) if 0 < len(name) <= _LONGEST][:_MOST]


def find_breadcrumbs(blocks: list[Block], boxes: list[Box], headline: int, declared: Declared) -> list[str]:
    trails = (thing.get("itemListElement") for thing in declared.things if thing.get("@type") == "BreadcrumbList")
    if names := declared.names(next(trails, None)):
        return names[:_MOST]
    marked = (
        blocks[box.start : box.end]
        for box in boxes
        if box.hints & HINTS["crumbs"] and 0 < box.end - box.start < _TRAIL_REACH
    )
    above = blocks[max(headline - _TRAIL_REACH, 0) : headline]
    worded = (
        [block] for block in above if block.linked and (_TRAIL.search(block.text) or len(_STEP.findall(block.text)) > 1)
    )
    below = ([block] for block in blocks[headline + 1 : headline + 4] if block.linked and block.text[0] in "<‹")
    for block in next(marked, None) or next(worded, None) or next(below, []):
        ends = sorted({0, len(block.text), *(span[1] for span in block.spans if span[2] == "link")})
        pieces = (block.text[start:end] for start, end in pairwise(ends))
        names += [name.strip(" /|<‹\u200e") for piece in pieces for name in _STEP.split(_TRAIL.split(piece)[-1])]
    return [name for name in names if 0 < len(name) <= 2 * _LONGEST][:_MOST]


def _is_elsewhere(boxes: list[Box], box: int, headline: int) -> bool:
    while box and not boxes[box].start <= headline < boxes[box].end:
        if boxes[box].hints & _ELSEWHERE and not boxes[box].hints & HINTS["post"]:
            return True
        box = boxes[box].parent
    return False
