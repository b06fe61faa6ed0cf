"""Formulas as TeX: from MathML, and from between the delimiters that MathJax and KaTeX look for."""

import re

from selectolax.lexbor import LexborNode

from focused.records.document import Span

# Single dollars follow Pandoc's rule, so that "$5 or $10" and "$HOME/$USER" are no formulas.
_DELIMITED = re.compile(
    r"\$\$[^$\t]{1,4000}+\$\$|\\\([^\t]{1,400}?\\\)|\\\[[^\t]{1,1500}?\\\]"
    r"|(?<![\\$A-Za-z0-9])\$(?=[^\s$])[^$\t\n]{1,400}+(?<![\s\\])\$(?![A-Za-z0-9{(])"
)
_MOST_OPENINGS = 2000
_LAYOUTS = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
}
_ROWS = {
    "msqrt": (r"\sqrt{", "", "}"),
    "mfenced": ("(", ",", ")"),
    "mtable": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "mtr": ("", " & ", ""),
}
SIGNS = str.maketrans({sign: f"\\{sign}" for sign in "{}%#&$_"} | {"\u2061": "", "\u2062": "", "\\": r"\backslash "})
_DEEPEST = 40


def find_formulas(text: str, spans: list[Span]) -> list[Span]:
    """The spans, with one for each formula. Emphasis inside one was never meant; in code there are none."""
    if text.count("\\(") + text.count("\\[") > _MOST_OPENINGS or len(spans) > _MOST_OPENINGS:
        return spans
    for found in _DELIMITED.finditer(text):
        start, end = found.span()
        met = [span for span in spans if span[0] < end and span[1] > start]
        if not any(span[2] in ("code", "tex") for span in met) and len(spans) <= _MOST_OPENINGS:
            spans = [span for span in spans if span not in met or (span[0] <= start and span[1] >= end)]
            spans.append((start, end, "tex", "", ""))
    return spans


def tex_of(math: LexborNode) -> str:
    source = math.css_first('annotation[encoding="application/x-tex"]')
    return source.text() if source else math.attrs.get("alttext") or _converted(math, 0)


def _converted(node: LexborNode, depth: int) -> str:
    tag = node.tag or ""
    if tag.startswith("annotation"):
        return ""
    children = [child for child in node.iter() if child.is_element_node]
    if not children or depth > _DEEPEST:
        text = node.text().strip().translate(SIGNS)
        return rf"\text{{{text}}}" if tag == "mtext" else rf"\mathrm{{{text}}}" if tag == "mi" and text[1:] else text
    parts = [_converted(child, depth + 1) for child in children]
    if tag in _LAYOUTS:
        base = f"{{{parts[0]}}}" if tag.startswith("msu") and len(parts[0]) > 1 else parts[0]
        return _LAYOUTS[tag].format(base, *parts[1:], "", "")
    opening, between, closing = _ROWS.get(tag, ("", "", ""))
    return opening + between.join(parts) + closing
