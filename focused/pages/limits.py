"""What a page may cost. Each limit is far above what real pages need."""

import re
from collections import Counter

MAX_TAGS = 400_000
MAX_NESTING = 3000
MAX_LINKS = 20_000
MAX_CHARACTERS = 2_000_000  # of a PDF or a text file
MAX_ATTRIBUTES = 1000
# The parser opens every unclosed <b> or <font> again in each later block.
MAX_REOPENED = 200_000

# Comments and scripts are matched only to be passed over. No branch can fail, so the time is linear.
_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(?:script|style|textarea|title)[\s>].*?(?:</(?:script|style|textarea|title)|\Z)"""
    r"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)""",
    re.IGNORECASE | re.DOTALL,
)
_QUOTED = re.compile(r"""=\s*(?:"[^"]*"?|'[^']*'?)|/""")
_FORMATTING = frozenset(["b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"])
_STYLED = re.compile(rf"<(?:{'|'.join(sorted(_FORMATTING))})[\s/]", re.IGNORECASE)
_SMALL_PAGE = 100_000
_VOID = "area base br col embed frame hr img input link meta param source track wbr"
_SHAPES = "circle ellipse line path polygon polyline rect stop use"
_NEVER_OPEN = frozenset(f"{_VOID} {_SHAPES} a".split())
_CLOSED_BY_THE_NEXT = frozenset(["dd", "dt", "li", "option", "p", "td", "th", "tr"])
_INLINE = _FORMATTING | {"span"}


class Unreadable(Exception):
    """The download is no page that can be read. The message is the reason, as `focused status` counts it."""


def check_markup(html: str) -> None:
    """The parser's cost is quadratic in each of these counts, so they are estimated without it."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise Unreadable("too many elements")
    opening = tags - html.count("</")
    is_small = opening <= MAX_NESTING and len(html) < _SMALL_PAGE
    if is_small and (opening**2 <= MAX_REOPENED or opening * len(_STYLED.findall(html)) <= MAX_REOPENED):
        return
    found = [(bool(closing), name.lower(), rest) for closing, name, rest in _TAG.findall(html) if name]
    for _, _, rest in found:
        if len(rest) > MAX_ATTRIBUTES and len(_QUOTED.sub(" ", rest).split()) > MAX_ATTRIBUTES:
            raise Unreadable("too many attributes")
    _check_nesting(found)
    _check_reopening(found)


def _check_nesting(tags: list[tuple[bool, str, str]]) -> None:
    stack: list[str] = []
    open_now: Counter[str] = Counter()
    for is_closing, name, _ in tags:
        if is_closing:
            # The end of a block closes all that is open inside it. The end of an inline element does not.
            if open_now[name] and (name not in _INLINE or stack[-1] == name):
                while (last := stack.pop()) != name:
                    open_now[last] -= 1
                open_now[name] -= 1
        elif name not in _NEVER_OPEN:
            while name in _CLOSED_BY_THE_NEXT and stack and (stack[-1] in _CLOSED_BY_THE_NEXT or stack[-1] in _INLINE):
                open_now[stack.pop()] -= 1
            stack.append(name)
            open_now[name] += 1
            if len(stack) > MAX_NESTING:
                raise Unreadable("nested too deeply")


def _check_reopening(tags: list[tuple[bool, str, str]]) -> None:
    """Only tags that differ count: the parser itself forgets repeats."""
    unclosed: dict[str, dict[str, None]] = {name: {} for name in _FORMATTING}
    count = reopened = 0
    for is_closing, name, attributes in tags:
        if name not in _FORMATTING:
            reopened += 0 if is_closing else count
        elif not is_closing and attributes not in unclosed[name]:
            unclosed[name][attributes] = None
            count += 1
        elif is_closing and unclosed[name]:
            unclosed[name].popitem()
            count -= 1
    if reopened > MAX_REOPENED + 10 * len(tags):
        raise Unreadable("too many elements")
