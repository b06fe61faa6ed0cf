"""Posts on a forum of unknown make: elements of one kind that hold the page's prose, each with a date beside it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.language.folding import HAN
from focused.records.document import EXCLUDED, LIKELY
from focused.records.page import Page

_NOT_CONTENT = frozenset(
    ["script", "style", "template", "svg", "nav", "select", "textarea", "button", "label", "head", "-comment"]
)
_INSIDE_A_POST = frozenset(["a", "b", "br", "code", "em", "i", "strong", "pre", "h1", "h2", "h3", "h4", "blockquote"])
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_STAMP = re.compile(
    rf"\d:\d\d|\d[-/.]\d\d?[-/.]\d|\b\d\d-\d\d\b|\d ?月 ?\d|\b{_MONTH}\.?\s'?\d|\d\.?\s{_MONTH}\b"
    r"|\bago\b|yesterday|today|[秒钟鐘时時天周週月年] ?前|[昨今前]天"
    r"|\b(?:hace|vor|il y a|há)\s\w+\s\w+$|\s(?:fa|назад|atrás)$|^\d\d? ?(?:[mhdwy]|mo)$",
    re.IGNORECASE,
)
_HAN = re.compile(f"[{HAN}]")
_NUMBER = re.compile(r"\d+")
_LONGEST_STAMP = 80
_SHORTEST_PROSE = 25  # below this, text is as likely a name or a label
_CANDIDATES, _SEVERAL = 12, 3
_SHORTEST_OPENING = 40


@dataclass(slots=True, eq=False)
class _Element:
    """The counts take in all its descendants."""

    node: LexborNode
    parent: "_Element | None"
    name: str
    order: int
    is_link: bool
    end: int = 0  # the order of its last descendant
    text: int = 0
    linked: int = 0
    prose: int = 0
    stamps: int = 0

    @property
    def worth(self) -> float:
        return self.prose - (self.text - self.prose) / 2


def repeated_bodies(tree: LexborHTMLParser) -> tuple[list[LexborNode], list[LexborNode]]:
    """The opening post, if it is marked up in another way than the rest; and the rest."""
    elements = _measure(tree.body) if tree.body else []
    kinds: defaultdict[tuple[str, str], list[_Element]] = defaultdict(list)
    for each in elements:
        if each.parent and each.text and not each.is_link and each.name.partition(".")[0] not in _INSIDE_A_POST:
            kind = kinds[each.parent.name, each.name]
            if not kind or kind[-1].end < each.order:
                kind.append(each)
    # Of kinds that hold the same text, the innermost goes first.
    ranked = sorted(
        (kind for kind in kinds.values() if len(kind) > 1), key=lambda kind: (-_worth(kind), -kind[0].order)
    )
    posts = next((kind for kind in ranked[:_CANDIDATES] if _worth(kind) > 0 and _are_posts(kind)), None)
    if posts is None:
        return [], []
    return [each.node for each in _opening(elements, posts[0])], [each.node for each in posts]


def with_short_posts(page: Page) -> Page:
    """With no sign of a forum: if the content lies in dated boxes of one kind, all of those are posts."""
    sizes = Counter[int]()
    for block in page.content:
        sizes[page.boxes[block.box].signature] += len(block.text)
    signature, size = max(sizes.items(), key=lambda pair: pair[1], default=(0, 0))
    bodies = [box for box in page.boxes if box.signature == signature]
    if 2 * size <= sizes.total() or len({box.parent for box in bodies}) < _SEVERAL:
        return page
    for before, body in pairwise(bodies):
        between = page.blocks[before.end : body.start]
        if not any(len(block.text) < _LONGEST_STAMP and _STAMP.search(block.text) for block in between):
            return page
    blocks = list(page.blocks)
    for place in (place for body in bodies for place in range(body.start, body.end)):
        if EXCLUDED < blocks[place].likelihood < LIKELY:
            blocks[place] = blocks[place]._replace(likelihood=LIKELY)
    return replace(page, blocks=blocks)


def _worth(kind: list[_Element]) -> float:
    return sum(each.worth for each in kind)


def _measure(body: LexborNode) -> list[_Element]:
    elements: list[_Element] = []
    texts: list[tuple[_Element, str]] = []
    stack: list[tuple[LexborNode, _Element | None]] = [(body, None)]
    while stack:
        node, parent = stack.pop()
        tag = node.tag or "-comment"
        if tag == "-text":
            if parent and (text := (node.text_content or "").strip()):
                texts.append((parent, text))
        elif tag not in _NOT_CONTENT:
            first_class = (node.attrs.get("class") or "").strip().partition(" ")[0]
            is_link = tag == "a" or bool(parent and parent.is_link)
            element = _Element(node, parent, f"{tag}.{_NUMBER.sub('', first_class)}", len(elements), is_link)
            element.end, element.stamps = element.order, int(tag == "time")
            elements.append(element)
            stack += [(child, element) for child in node.iter(include_text=True)][::-1]
    _weigh(texts)
    for each in reversed(elements):
        if above := each.parent:
            above.end = max(above.end, each.end)
            above.text, above.prose = above.text + each.text, above.prose + each.prose
            above.linked, above.stamps = above.linked + each.linked, above.stamps + each.stamps
    return elements


def _weigh(texts: list[tuple[_Element, str]]) -> None:
    """Prose is what is no link, no date, and not said again and again as labels and signatures are."""
    repeats = Counter(_NUMBER.sub("", text) for _, text in texts)
    for element, text in texts:
        size = len(text) + 2 * len(_HAN.findall(text))
        element.text += size
        if len(text) < _LONGEST_STAMP and _STAMP.search(text):
            element.stamps += 1
        elif element.is_link:
            element.linked += size
        elif (times := repeats[_NUMBER.sub("", text)]) == 1 or size >= _SHORTEST_PROSE:
            element.prose += size // times if size >= _SHORTEST_PROSE else size // 2


def _are_posts(bodies: list[_Element]) -> bool:
    """Around each, and around no other, is a date. In a board's list of threads, links outweigh the prose."""
    frames = []
    for before, body, after in zip([None, *bodies], bodies, [*bodies[1:], None], strict=False):
        frame = body
        while (above := frame.parent) and not (
            (before and above.order <= before.order) or (after and above.end >= after.order)
        ):
            frame = above
        frames.append(frame)
    dated = sum(frame.stamps > 0 for frame in frames)
    return dated >= max(2, 0.7 * len(frames)) and sum(each.prose for each in bodies) > sum(f.linked for f in frames) / 2


def _opening(elements: list[_Element], first: _Element) -> list[_Element]:
    heading = next((each.order for each in elements[: first.order] if each.name.startswith("h1.") and each.text), 0)
    before = [each for each in elements[heading : first.order] if each.end < first.order]
    best = max(before, key=lambda each: (each.worth, each.order), default=None)
    return [best] if best and best.worth >= _SHORTEST_OPENING else []
