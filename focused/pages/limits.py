"""What a page may cost. Each limit is far above what real pages need."""

import re
from collections import Counter

MAX_TAGS = 400_000
MAX_NESTING = 3000
MAX_LINKS = 20_000

_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
_VOID = "area base br col embed frame hr img input link meta param source track wbr"
_SHAPES = "circle ellipse line path polygon polyline rect stop use"
_NEVER_OPEN = frozenset(f"{_VOID} {_SHAPES} a".split())
_CLOSED_BY_THE_NEXT = frozenset(["dd", "dt", "li", "option", "p", "td", "th", "tr"])
_INLINE = frozenset(["b", "big", "code", "em", "font", "i", "nobr", "s", "small", "span", "strong", "tt", "u"])


class Unreadable(Exception):
    """The download is no page that can be read. The message is the reason, as `focused status` counts it."""


def check_markup(html: str) -> None:
    """Parsing takes time quadratic in the depth, so the depth is estimated without a parser."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise Unreadable("too many elements")
    if tags - html.count("</") <= MAX_NESTING:
        return
    stack: list[str] = []
    open_now: Counter[str] = Counter()
    for closing, written in _TAG.findall(html):
        name = written.lower()
        if closing:
            # The end of a block closes all that is open inside it. The end of an inline element does not.
            if open_now[name] and (name not in _INLINE or stack[-1] == name):
                while (last := stack.pop()) != name:
                    open_now[last] -= 1
                open_now[name] -= 1
        elif name not in _NEVER_OPEN:
            while name in _CLOSED_BY_THE_NEXT and stack and stack[-1] in _CLOSED_BY_THE_NEXT:
                open_now[stack.pop()] -= 1
            stack.append(name)
            open_now[name] += 1
            if len(stack) > MAX_NESTING:
                raise Unreadable("nested too deeply")
