"""HTML as a tree, at a cost in proportion to its length.

The parser's cost is quadratic in the nesting, in a tag's attributes and in unclosed formatting. They are estimated
without it, and what is too much is taken out of the markup. The text stays.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from focused.pages.limits import MAX_ATTRIBUTES, MAX_NESTING, MAX_REOPENED, MAX_TAGS, QUICK_TAGS

# Comments and scripts are matched only to be passed over. No branch can fail, so the time is linear.
_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(?:script|style|textarea|title)[\s>].*?(?:</(?:script|style|textarea|title)|\Z)"""
    r"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)>?""",
    re.IGNORECASE | re.DOTALL,
)
# It passes over the tags that are too short for MAX_ATTRIBUTES in one match, which is faster than a match for each.
_SHORT_TAG = r"""</?[a-z](?:[^>=]{1,40}+|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["']))){0,40}+>"""
_NEXT_LONG_TAG = re.compile(
    rf"(?:[^<]++|(?!<(?:script|style|textarea|title)[\s>]){_SHORT_TAG})*+(?:{_TAG.pattern}|<|\Z)", _TAG.flags
)
_ATTRIBUTE = re.compile(r"""[^\s/>][^\s/=>]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+""")
# The parser gathers the attributes of all these tags on one element.
_MERGED, _MOST_MERGED = re.compile("<(?:html|body)", re.IGNORECASE), 6
_FORMATTING = frozenset(["b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"])
_FORMATTING_NAME = "|".join(sorted(_FORMATTING))
_STYLED = re.compile(rf"<(?:{_FORMATTING_NAME})[\s/]", re.IGNORECASE)
_FORMATTING_TAG = re.compile(rf"</?(?:{_FORMATTING_NAME})(?:[\s/][^<>]*+)?>", re.IGNORECASE)
# A formatting tag is surely closed if only plain inline tags come before its end tag, which others can disable.
_PLAIN_END = r"""(?:[^<>"']++|"[^<>"]*+"|'[^<>']*+')*+>"""
_INLINE_TAG = rf"<(?!/?\1[\s/>])/?(?:{_FORMATTING_NAME}|a|br|img|span|sub|sup)(?=[\s/>]){_PLAIN_END}"
_MAYBE_OPEN = re.compile(
    rf"<({_FORMATTING_NAME})(?=[\s/>])(?!{_PLAIN_END}(?:[^<]++|{_INLINE_TAG})*+</\1>)".encode(), re.IGNORECASE
)
_QUICKLY_REOPENED = 30_000
_SMALL_PAGE, _FEW_TAGS = 10_000, 3000
_VOID = "area base br col embed frame hr img input link meta param source track wbr"
_SHAPES = "circle ellipse line path polygon polyline rect stop use"
_NEVER_OPEN = frozenset(f"{_VOID} {_SHAPES} a iframe".split())
_CLOSED_BY_THE_NEXT = frozenset(["dd", "dt", "li", "option", "p", "td", "th", "tr"])
_INLINE = _FORMATTING | {"span"}

Tag = re.Match[str]
Edit = tuple[Tag, str]


class Markup(NamedTuple):
    html: str  # of the tree
    tree: LexborHTMLParser
    is_cut: bool


def read_markup(html: str, most_tags: int = MAX_TAGS) -> Markup:
    tags, styled, is_cut = html.count("<"), len(_STYLED.findall(html)), False
    if _may_be_dear(html, tags, styled):
        html, is_cut = _simplified(html, most_tags)
    tree = LexborHTMLParser(html)
    # The estimate can be misled. The tree cannot, and all that comes after it costs far more.
    if styled * tags > _FEW_TAGS and len(tree.css("*")) > 2 * tags + _FEW_TAGS:
        tree = LexborHTMLParser(html := _FORMATTING_TAG.sub("", html))
    return Markup(html, tree, is_cut)


def quick_tree(html: str) -> LexborHTMLParser:
    """For a second look at a page, which has no deadline."""
    return read_markup(html, QUICK_TAGS).tree


def may_swell(body: bytes) -> bool:
    """Whether a small page could give a large tree. Unlike the estimate, this errs only towards yes."""
    maybe_open = _MAYBE_OPEN.findall(body.replace(b"\0", b""))  # as in UTF-16
    return len(maybe_open) * body.count(b"<") > _QUICKLY_REOPENED


def _may_be_dear(html: str, tags: int, styled: int) -> bool:
    opening = tags - html.count("</")
    if tags > 2 * _FEW_TAGS or opening > _FEW_TAGS or opening * styled > MAX_REOPENED:
        return True
    if len(html) < _SMALL_PAGE:
        return False
    crowded = (found[3] for found in _NEXT_LONG_TAG.finditer(html) if found[3])
    return any(map(_surplus, crowded)) or len(_MERGED.findall(html)) > _MOST_MERGED


def _surplus(attributes: str) -> int:
    """Where those begin that are too many; 0 if none are."""
    first = next(islice(_ATTRIBUTE.finditer(attributes), MAX_ATTRIBUTES, None), None)
    return first.start() if first else 0


def _simplified(html: str, most_tags: int) -> tuple[str, bool]:
    found = list(islice(_TAG.finditer(html), most_tags + 1))
    is_cut = len(found) > most_tags
    end = found.pop().start() if is_cut else len(html)
    tags = [tag for tag in found if tag[2]]
    edits = {tag.start(): (tag, text) for each in (_trimmed, _flattened, _unstyled) for tag, text in each(tags)}
    pieces, place = [], 0
    for start, (tag, text) in sorted(edits.items()):
        pieces += [html[place:start], text]
        place = tag.end()
    return "".join([*pieces, html[place:end]]), is_cut


def _trimmed(tags: list[Tag]) -> Iterator[Edit]:
    merged = 0
    for tag in tags:
        if tag[3] and tag[2].lower() in ("html", "body") and (merged := merged + 1) > _MOST_MERGED:
            yield tag, ""
        elif len(tag[3]) > MAX_ATTRIBUTES and (surplus := _surplus(tag[3])):
            yield tag, f"<{tag[1]}{tag[2]}{tag[3][:surplus]}>"


def _flattened(tags: list[Tag]) -> Iterator[Edit]:
    """An element that lies too deep gives way to its content. Paragraphs stay, since they do not nest."""
    stack: list[str] = []
    open_now: Counter[str] = Counter()
    for tag in tags:
        name, depth = tag[2].lower(), 0
        if tag[1]:
            # The end of a block closes all that is open inside it. The end of an inline element does not.
            if open_now[name] and (name not in _INLINE or stack[-1] == name):
                while (last := stack.pop()) != name:
                    open_now[last] -= 1
                open_now[name] -= 1
                depth = len(stack) + 1
        elif name not in _NEVER_OPEN:
            while name in _CLOSED_BY_THE_NEXT and stack and (stack[-1] in _CLOSED_BY_THE_NEXT or stack[-1] in _INLINE):
                open_now[stack.pop()] -= 1
            stack.append(name)
            open_now[name] += 1
            depth = len(stack)
        if depth > MAX_NESTING and name != "p":
            yield tag, "" if name in _INLINE else "<br>"


def _unstyled(tags: list[Tag]) -> list[Edit]:
    """Only tags that differ count: the parser itself forgets repeats."""
    unclosed: dict[str, dict[str, None]] = {name: {} for name in _FORMATTING}
    count = reopened = 0
    for tag in tags:
        if (name := tag[2].lower()) not in _FORMATTING:
            reopened += 0 if tag[1] else count
        elif not tag[1] and tag[3] not in unclosed[name]:
            unclosed[name][tag[3]] = None
            count += 1
        elif tag[1] and unclosed[name]:
            unclosed[name].popitem()
            count -= 1
    return [(tag, "") for tag in tags if tag[2].lower() in _FORMATTING] if reopened > MAX_REOPENED else []
