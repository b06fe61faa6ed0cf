"""Links to the other pages of a list or a thread, and to the next part of an article."""

import re
from typing import Any

from focused.pages.html.hints import HINTS
from focused.records.document import Block, Box
from focused.records.page import Link

_NEXT_PAGE = r"[下后後]一?[页頁]|next page|次のページ|다음 페이지|page suivante|nächste seite|página siguiente"
_TURNS_A_PAGE = re.compile(
    rf"\W*(?:{_NEXT_PAGE}|[上前]一?[页頁]|[末尾][页頁]"
    r"|(?:prev(?:ious)?|last) page|(?:older|newer)(?: \w+)?|load more)\W*",
    re.I,
)
_MAY_TURN = re.compile(r"\W*(?:next|prev(?:ious)?|first|last|more|weiter|suivant|siguiente|далее|次へ)?\W*", re.I)
_NUMBER = re.compile(r"\W*(?:page |第 ?)?(\d{1,5}) ?[页頁]?\W*", re.I)
_MAY_BE_PAGER = re.compile(f"(?:{_TURNS_A_PAGE.pattern}|{_MAY_TURN.pattern}|{_NUMBER.pattern})$", re.I)
_PAGED_URL = re.compile(r"(?:[/?&;_-](?:page[sd]?|pn|pg|start|offset)[/=_-]?|index[_-])\d+", re.I)
_PART = re.compile(r"(?:[?&](?:page|pn|pg|p)=|/page/|[_/-])(\d{1,2})(?=\.\w+$|/?$|&)", re.I)
_LONGEST_LABEL = 24
_MOST_BESIDE = 30  # characters in a pager's block that are in no link


def find_pagers(anchors: list[list[Any]], words: list[str], blocks: list[Block], boxes: list[Box]) -> set[int]:
    """Indexes of anchors. "Next" alone may lead to the next article, and a number may be a day or a footnote."""
    found: set[int] = set()
    numbered: dict[int, list[int]] = {}
    for place, (url, _, values, box, block, _, _) in enumerate(anchors):
        if len(label := words[place]) > _LONGEST_LABEL:
            continue
        if not _MAY_BE_PAGER.match(label) and "rel" not in values:
            continue
        if _TURNS_A_PAGE.fullmatch(label):
            found.add(place)
        elif _NUMBER.fullmatch(label):
            if _PAGED_URL.search(url) or _is_in_pager(boxes, box):
                found.add(place)
            elif label.isdecimal() and len(label) < 3 and label in url[-20:] and _is_only_links(blocks[block]):
                numbered.setdefault(boxes[box].parent, []).append(place)
        elif (_MAY_TURN.fullmatch(label) or values.get("rel") in ("next", "prev")) and _PAGED_URL.search(url):
            found.add(place)
    return found.union(*(group for group in numbered.values() if len(group) > 1))


def next_part(url: str, links: list[Link]) -> str | None:
    """Its address is this one's with the next number. The chapters of a manual may be numbered so too, so the number
    must be added to a whole address, or stand in a pager."""
    stem, number = _numbered(url)
    for link in links:
        if link.is_pager or (link.url.startswith(stem[:-6]) and _MAY_TURN.fullmatch(link.anchor)):
            other = _numbered(link.url)
            if other == (url.rstrip("/"), 2):
                return link.url
            if other == (stem, number + 1) and any(_is_part(each, stem) for each in links):
                return link.url
    return None


def first_parts(url: str) -> list[str]:
    """If the URL is numbered like a later part: the addresses that the first may have."""
    if not (found := _PART.search(url)) or int(found[1]) < 2:
        return []
    stem = _numbered(url)[0]
    return [stem, f"{stem}/", f"{url[: found.start(1)]}1{url[found.end(1) :]}"]


def _is_part(link: Link, stem: str) -> bool:
    is_first = link.url.rstrip("/") == stem and ("?" in stem or "." in stem.rpartition("/")[2])
    return is_first or (link.is_pager and link.anchor.isdecimal() and _numbered(link.url)[0] == stem)


def _numbered(url: str) -> tuple[str, int]:
    if not (found := _PART.search(url)):
        return url.rstrip("/"), 1
    rest = url[found.end() :]
    return (url[: found.start()] + (f"?{rest[1:]}" if found[0][0] == "?" and rest else rest)).rstrip("/"), int(found[1])


def _is_only_links(block: Block) -> bool:
    return block.kind != "row" and len(block.text) - block.linked < _MOST_BESIDE


def _is_in_pager(boxes: list[Box], box: int) -> bool:
    above = boxes[boxes[box].parent]
    return bool((boxes[box].hints | above.hints | boxes[above.parent].hints) & HINTS["pager"])
