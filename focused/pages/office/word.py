"""A DOCX file, as it shows with its tracked changes accepted.

The XML is walked here: python-docx leaves out numbers, fields, notes, text boxes and insertions.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from focused.pages.office.equations import tex_of
from focused.pages.office.numbering import Numbering
from focused.pages.office.package import Element, Package, attribute, find, number, related, tag, target_of, value
from focused.pages.office.writer import Run, Writer
from focused.records.document import Style

_UNSHOWN = frozenset(["del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "txbxContent"])
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CHARACTER_STYLES: dict[str, Style] = {"strong": "strong", "emphasis": "emphasis"}
_CHARACTER_STYLES |= dict.fromkeys(["verbatim char", "source text", "html code"], "code")
_CODE_STYLES = ("source code", "html preformatted", "preformatted text", "code")
_QUOTE_STYLES = ("quote", "intense quote", "quotations", "block text")
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"\s]*)')
_LIST_STYLE = re.compile(r"list \w+ ([2-9])")
_BODY_LEVEL, _DEEPEST_STYLE, _WIDEST_SPAN = 9, 20, 63


class _Look(NamedTuple):
    name: str = ""  # in English, whatever the language of Word
    outline: int = _BODY_LEVEL
    numbering: str = ""
    depth: int = 0

    def under(self, properties: Element) -> "_Look":
        return self._replace(
            outline=number(value(properties, "outlineLvl"), self.outline),
            numbering=value(properties, "numPr", "numId") or self.numbering,
            depth=min(number(value(properties, "numPr", "ilvl"), self.depth), _BODY_LEVEL - 1),
        )


def read_word(package: Package, name: str, writer: Writer) -> None:
    _Word(package, name, writer).read()


class _Word:
    def __init__(self, package: Package, name: str, writer: Writer) -> None:
        self._package, self._name, self._writer = package, name, writer
        self._relations = package.relations(name)
        styles = package.part(target_of(self._relations, "styles")).iterfind("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._looks = {name: self._look(name) for name in self._styles}
        self._numbering = Numbering(package.part(target_of(self._relations, "numbering")))
        self._fields: list[str] = []  # the instruction of each field that is open
        self._notes: dict[tuple[str, str], int] = {}  # by kind and id: the number shown

    def read(self) -> None:
        self._flow(self._package.part(self._name))
        parts = {kind: target_of(self._relations, f"{kind}s") for kind, _ in self._notes}
        found = {}
        for kind, name in parts.items():
            self._relations = self._package.relations(name)
            for note in self._package.part(name):
                if shown := self._notes.get((kind, attribute(note, "id"))):
                    found[shown] = [Run(f"[{shown}] "), *self._flat(note)]
        for shown in sorted(found):
            self._writer.add("paragraph", found[shown])

    def _look(self, name: str, depth: int = 0) -> _Look:
        if (style := self._styles.get(name)) is None or depth > _DEEPEST_STYLE:
            return _Look()
        look = self._look(value(style, "basedOn"), depth + 1)._replace(name=value(style, "name").lower())
        if heading := re.fullmatch(r"heading ([1-9])", look.name):
            look = look._replace(outline=int(heading[1]) - 1)
        return look.under(find(style, "pPr"))

    def _flow(self, parent: Element) -> None:
        for node in _within(parent, "p", "tbl"):
            if tag(node) == "tbl":
                self._table(node)
                continue
            self._paragraph(node)
            for box in _boxes(node):
                self._flow(box)

    def _paragraph(self, node: Element) -> None:
        writer, (look, runs) = self._writer, self._read(node)
        if look.name in _CODE_STYLES:
            writer.add_code("".join(run.text for run in runs))
        elif re.fullmatch(r"(?:toc|contents) \d", look.name) or not any(run.text.strip() for run in runs):
            writer.check()
        elif look.name == "title":
            text = writer.add("heading", runs, level=1)
            writer.title = writer.title or text
        else:
            label = self._numbering.next(look.numbering, look.depth)
            labelled = [Run(f"{label.text} " if label else ""), *runs]
            if look.outline < _BODY_LEVEL:
                writer.add("heading", labelled, level=look.outline + 1)
            elif label:
                depth = int(named[1]) if (named := _LIST_STYLE.fullmatch(look.name)) else look.depth + 1
                writer.add("item", runs if label.number else labelled, level=label.number, nesting="-" * depth)
            elif look.name in _QUOTE_STYLES:
                writer.add("quote", runs, nesting=">")
            else:
                writer.add("caption" if look.name == "caption" else "paragraph", runs)

    def _read(self, paragraph: Element) -> tuple[_Look, list[Run]]:
        properties = find(paragraph, "pPr")
        look = self._looks.get(value(properties, "pStyle"), _Look()).under(properties)
        return look, list(self._runs(paragraph, None, ""))

    def _table(self, table: Element) -> None:
        rows = [row for row in _within(table, "tr") if find(row, "trPr", "del") is None]
        cells = [list(_within(row, "tc")) for row in rows]
        if all(len(row) < 2 for row in cells) or table.find(".//{*}tbl") is not None:  # it frames text or tables
            for cell in chain.from_iterable(cells):
                self._flow(cell)
            return
        self._writer.start_table()
        for row, own in zip(rows, cells, strict=True):
            line: list[list[Run]] = [[]] * min(number(value(row, "trPr", "gridBefore")), _WIDEST_SPAN)
            for cell in own:
                line += [self._flat(cell), *[[]] * (min(number(value(cell, "tcPr", "gridSpan"), 1), _WIDEST_SPAN) - 1)]
            self._writer.add_row(line)

    def _flat(self, parent: Element) -> list[Run]:
        """All its paragraphs on one line."""
        line: list[Run] = []
        for paragraph in _within(parent, "p"):
            look, runs = self._read(paragraph)
            label = self._numbering.next(look.numbering, look.depth)
            line += [Run(f" {label.text} " if label else " "), *runs]
            line += chain.from_iterable(map(self._flat, _boxes(paragraph)))
        return line

    def _runs(self, parent: Element, style: Style | None, target: str) -> Iterator[Run]:
        for node in parent:
            name = tag(node)
            if name == "t" or name in _SIGNS:
                in_field = _HYPERLINK.match(self._fields[-1]) if self._fields else None
                yield Run(_SIGNS.get(name) or node.text or "", style, in_field[1] if in_field else target)
            elif name == "r":
                if not _is_on(properties := find(node, "rPr"), "vanish"):
                    yield from self._runs(node, self._style(properties), target)
            elif name == "hyperlink":
                url, place = related(self._relations, node), attribute(node, "anchor")
                yield from self._runs(node, style, f"{url}#{place}" if url and place else url)
            elif name == "fldSimple":
                in_field = _HYPERLINK.match(attribute(node, "instr"))
                yield from self._runs(node, style, in_field[1] if in_field else target)
            elif name == "fldChar":
                kind = attribute(node, "fldCharType")
                self._fields[len(self._fields) - (kind == "end") :] = [""] * (kind == "begin")
            elif name == "instrText" and self._fields:
                self._fields[-1] += node.text or ""
            elif name in ("footnoteReference", "endnoteReference"):
                key = name.removesuffix("Reference"), attribute(node, "id")
                yield Run(f"[{self._notes.setdefault(key, len(self._notes) + 1)}]")
            elif name == "oMath":
                yield Run(f"${tex}$" if (tex := tex_of(node).strip()) else "", "tex")
            elif name not in _UNSHOWN:
                yield from self._runs(node, style, target)

    def _style(self, properties: Element) -> Style | None:
        if properties is None:
            return None
        if named := _CHARACTER_STYLES.get(self._looks.get(value(properties, "rStyle"), _Look()).name):
            return named
        return "strong" if _is_on(properties, "b") else "emphasis" if _is_on(properties, "i") else None


def _is_on(properties: Element, name: str) -> bool:
    return (found := find(properties, name)) is not None and attribute(found) not in ("0", "false", "off")


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost of these that are shown, through whatever wraps them."""
    for node in parent:
        if (name := tag(node)) in names:
            yield node
        elif name not in _UNSHOWN:
            yield from _within(node, *names)


def _boxes(paragraph: Element) -> Iterator[Element]:
    if next(paragraph.iter("{*}txbxContent"), None) is not None:
        yield from _within(paragraph, "txbxContent")
