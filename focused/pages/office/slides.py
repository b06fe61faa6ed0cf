"""A PPTX file: each slide's title, then its shapes. Hidden slides and the speaker's notes are not shown, nor read.

The XML is walked here, since python-pptx would bring Pillow with it.
"""

from collections.abc import Iterator

from focused.pages.office.equations import tex_of
from focused.pages.office.package import Element, Package, Relation, find, number, related, tag, target_of
from focused.pages.office.writer import Run, Writer
from focused.records.document import Style

_TITLES, _MARGINS = ("title", "ctrTitle"), ("dt", "ftr", "hdr", "sldNum")
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_TRUE, _DEEPEST = ("1", "true"), 8


def read_slides(package: Package, name: str, writer: Writer) -> None:
    relations, layouts = package.relations(name), {}
    for part in dict.fromkeys(related(relations, each) for each in package.part(name).iterfind("*/{*}sldId")):
        slide, own = package.part(part), package.relations(part)
        if slide.get("show", "1") in _TRUE:
            if (layout := target_of(own, "slideLayout")) not in layouts:
                layouts[layout] = package.part(layout)
            _Slide(package, own, layouts[layout], writer).read(slide)


class _Slide:
    def __init__(self, package: Package, relations: dict[str, Relation], layout: Element, writer: Writer) -> None:
        self._package, self._relations, self._writer = package, relations, writer
        self._inherited = {_placeholder(shape, "idx"): shape for shape in _shapes(layout) if _placeholder(shape)}

    def read(self, slide: Element) -> None:
        for shape in sorted(_shapes(slide), key=lambda shape: _placeholder(shape) not in _TITLES):
            if (role := _placeholder(shape)) in _TITLES:
                is_cover = role == "ctrTitle" and not self._writer.blocks
                text = self._writer.add("heading", self._flat(shape), level=1 if is_cover else 2)
                self._writer.title = text if is_cover else self._writer.title
            elif tag(shape) == "graphicFrame":
                self._frame(shape)
            elif role not in _MARGINS:
                self._text(shape, role)

    def _frame(self, shape: Element) -> None:
        """A table, or a SmartArt diagram, whose text is in a part of its own."""
        self._writer.start_table()
        for row in shape.iter("{*}tr"):
            self._writer.add_row([self._flat(cell) for cell in row.iterfind("{*}tc")])
        for ids in shape.iter("{*}relIds"):
            for text in self._package.part(related(self._relations, ids, "dm")).iterfind("*/*/{*}t"):
                self._writer.add("item", self._flat(text), nesting="-")

    def _text(self, shape: Element, role: str) -> None:
        counts: list[int] = []
        layout = self._inherited.get(_placeholder(shape, "idx")) if role else None
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            runs = list(self._runs(paragraph))
            if not any(run.text.strip() for run in runs):
                continue
            own = find(paragraph, "pPr")
            depth = 0 if own is None else min(number(own.get("lvl", "")), _DEEPEST)
            looks = [own, *(find(each, "txBody", "lstStyle", f"lvl{depth + 1}pPr") for each in (shape, layout))]
            marks = (each for look in looks if look is not None for each in look if tag(each) in _BULLETS)
            mark = next(marks, None)
            bullet = tag(mark) if mark is not None else "buChar" if role in ("body", "obj") else "buNone"
            counts = (counts + [0] * (depth + 1))[: depth + 1]
            counts[depth] = counts[depth] + 1 if bullet == "buAutoNum" else 0
            if bullet == "buNone":
                self._writer.add("paragraph", runs)
            else:
                first = 1 if mark is None else number(mark.get("startAt", ""), 1)
                shown = counts[depth] and counts[depth] + first - 1
                self._writer.add("item", runs, level=shown, nesting="-" * (depth + 1))

    def _flat(self, parent: Element) -> list[Run]:
        return [run for paragraph in parent.iter("{*}p") for run in (Run(" "), *self._runs(paragraph))]

    def _runs(self, paragraph: Element) -> Iterator[Run]:
        for node in paragraph:
            if (name := tag(node)) == "br":
                yield Run("\n")
            elif name == "m":
                yield Run(f"${tex}$" if (tex := tex_of(node).strip()) else "", "tex")
            elif name in ("r", "fld"):
                link = find(look := find(node, "rPr"), "hlinkClick")
                is_web = link is not None and not link.get("action")  # the others jump to a slide
                yield Run(node.findtext("{*}t", ""), _style(look), related(self._relations, link) if is_web else "")


def _style(look: Element) -> Style | None:
    if look is None:
        return None
    return "strong" if look.get("b") in _TRUE else "emphasis" if look.get("i") in _TRUE else None


def _shapes(parent: Element) -> Iterator[Element]:
    for node in parent:
        if (name := tag(node)) in ("sp", "graphicFrame"):
            if node.find("*/{*}cNvPr[@hidden='1']") is None:
                yield node
        elif name in ("cSld", "spTree", "grpSp", "AlternateContent", "Choice"):
            yield from _shapes(node)


def _placeholder(shape: Element, name: str = "type") -> str:
    """Empty if the shape is none."""
    found = shape.find("*/{*}nvPr/{*}ph")
    return "" if found is None else str(found.get(name, {"type": "obj", "idx": "0"}[name]))
