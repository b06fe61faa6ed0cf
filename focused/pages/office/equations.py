"""Office's equations (OMML) as TeX."""

from collections import defaultdict

from focused.pages.html.formulas import SIGNS
from focused.pages.office.package import Element, attribute, find, tag

_LAYOUTS = {
    "f": r"\frac{{{num}}}{{{den}}}",
    "sSup": "{{{e}}}^{{{sup}}}",
    "sSub": "{{{e}}}_{{{sub}}}",
    "sSubSup": "{{{e}}}_{{{sub}}}^{{{sup}}}",
    "rad": r"\sqrt[{deg}]{{{e}}}",
    "limLow": r"\underset{{{lim}}}{{{e}}}",
    "limUpp": r"\overset{{{lim}}}{{{e}}}",
    "func": "{fName} {e}",
    "nary": "_{{{sub}}}^{{{sup}}} {e}",
}
_ROWS = {
    "m": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "eqArr": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "mr": ("", " & ", ""),
}


def tex_of(node: Element) -> str:
    name = tag(node)
    if name == "t":
        return str(node.text or "").translate(SIGNS)
    parts = [(tag(child), tex_of(child)) for child in node if not tag(child).endswith("Pr")]
    if name in _LAYOUTS:
        text = _LAYOUTS[name].format_map(defaultdict(str, parts)).replace(r"\sqrt[]", r"\sqrt")
        return _sign(node, "chr", "∫") + text if name == "nary" else text
    opening, between, closing = _ROWS.get(name, ("", "", ""))
    if name == "d":
        opening, between, closing = _sign(node, "begChr", "("), _sign(node, "sepChr", "|"), _sign(node, "endChr", ")")
    return opening + between.join(text for _, text in parts) + closing


def _sign(node: Element, name: str, usual: str) -> str:
    found = find(node, f"{tag(node)}Pr", name)
    return usual if found is None else attribute(found).translate(SIGNS)
