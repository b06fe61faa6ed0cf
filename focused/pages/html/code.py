"""Preformatted text, without its line numbers, and its language."""

import re
from itertools import count

from selectolax.lexbor import LexborNode

_NUMBERS = re.compile(r"gutter|line-?n(?:o|um)|(?:^|[ -])ln[t]?$|ln-numbers")
_LANGUAGE = re.compile(
    r"(?:\b(?:language|lang|highlight(?:-source)?|source)-|\b(?:highlight|hljs|sourceCode|brush:) )([\w+#]+)"
)
_NO_LANGUAGE = frozenset(["default", "none", "plain", "plaintext", "text", "nohighlight", "hljs", "highlight", "line"])
_LINES = frozenset(["div", "p", "li", "tr"])
_LANGUAGE_REACH = 7  # elements, from <code> upwards: a highlighter may put a table between


def read_code(pre: LexborNode) -> tuple[str, list[tuple[LexborNode, int, int]]]:
    """The text, and each link in it with its start and end."""
    parts: list[str] = []
    links: list[tuple[LexborNode, int, int]] = []
    later: list[LexborNode | None] = []
    node, length = pre.first_child, 0
    while node is not None or later:
        if node is None:
            node = later.pop()
            continue
        tag, text = node.tag, None
        if tag == "-text":
            text = node.text_content
        elif tag == "br" or (tag in _LINES and parts and not parts[-1].endswith("\n")):
            text = "\n"
        elif tag == "a":
            links.append((node, length, length + len(node.text())))
        if text:
            parts.append(text)
            length += len(text)
        child = node.first_child
        if (
            child is None
            or tag in ("button", "script", "style")
            or ((not parts or parts[-1][-1] == "\n") and is_gutter(node))
        ):
            node = node.next
        else:
            later.append(node.next)
            node = child
    return "".join(parts).rstrip().replace("\xa0", " "), links


def is_gutter(node: LexborNode) -> bool:
    return bool(_NUMBERS.search(node.attrs.get("class") or "")) and "".join(node.text().split()).isdigit()


def counts_lines(pre: LexborNode, text: str) -> bool:
    """Whether it is 1, 2, 3 in a cell that has another beside it."""
    if not text.lstrip()[:1].isdigit() or any(a != str(b) for a, b in zip(text.split(), count(1))):
        return False
    cell = pre.parent if pre.parent is None or pre.parent.tag == "td" else pre.parent.parent
    return cell is not None and cell.tag == "td" and cell.next is not None


def language_of(pre: LexborNode) -> str:
    node: LexborNode | None = next((child for child in pre.iter() if child.tag == "code"), pre)
    for _ in range(_LANGUAGE_REACH):
        if node is None:
            break
        values = node.attributes
        declared = values.get("data-lang") or values.get("data-language")
        if found := _LANGUAGE.search(f"lang-{declared}" if declared else values.get("class") or ""):
            return "" if found[1] in _NO_LANGUAGE else found[1].lower()[:20]
        node = node.parent
    return ""
