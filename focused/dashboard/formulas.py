"""TeX as MathML, which browsers draw. TeX can name links and styles, so only the layout is let through."""

from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from focused.language.display import printable

_LONGEST = 2000
_TAGS = frozenset(
    "mi mn mo mtext mspace mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd".split()  # noqa: SIM905
)
_ATTRIBUTES = ("mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "columnalign")
_MACROS = ("\\def", "\\newcommand", "\\renewcommand", "\\newenvironment")  # they can expand without end


def formula(tex: str, is_block: bool) -> Markup:
    """What cannot be read is shown as it was written."""
    inner = _converted(tex) if len(tex) <= _LONGEST and not any(each in tex for each in _MACROS) else None
    if inner is None:
        return Markup("<p><code>{}</code></p>" if is_block else "<code>{}</code>").format(printable(tex))
    if is_block:
        return Markup('<div class="formula" tabindex="0"><math display="block">{}</math></div>').format(inner)
    return Markup("<math>{}</math>").format(inner)


def _converted(tex: str) -> Markup | None:
    try:
        return Markup().join(map(_written, convert_to_element(tex)))
    except Exception:  # the converter has no error of its own for bad input
        return None


def _written(node: Element) -> Markup:
    kept = Markup().join(Markup(' {}="{}"').format(name, node.get(name)) for name in _ATTRIBUTES if node.get(name))
    inner = escape(printable(unescape(node.text or ""))) + Markup().join(map(_written, node))
    return Markup("<{0}{1}>{2}</{0}>").format(node.tag if node.tag in _TAGS else "mrow", kept, inner)
