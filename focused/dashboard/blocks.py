"""A page's blocks as HTML. Every tag is ours, crawled text is escaped, and nothing is loaded: an image is a link."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from urllib.parse import urlsplit

from markupsafe import Markup

from focused.dashboard.formulas import formula
from focused.dashboard.rendering import marked
from focused.records.document import Block, Span
from focused.records.urls import SCHEMES

_TAGS = {"code": "code", "strong": "strong", "emphasis": "em"}
_LINK = Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{}</a>')
_DEEPEST = 8

Finder = Callable[[str], list[tuple[int, int]]]


def as_html(blocks: Sequence[Block], title: str, find: Finder) -> Markup:
    """What `find` finds in a text is marked."""
    headline = next((block for block in blocks if block.text == title and block.kind == "heading"), None)
    return _Writer(find).blocks([block for block in blocks if block is not headline], 0)


def _element(tag: str, inner: Markup) -> Markup:
    return Markup('<{0} dir="auto">{1}</{0}>').format(tag, inner)


class _Writer:
    def __init__(self, find: Finder) -> None:
        self._find = find

    def blocks(self, blocks: Sequence[Block], depth: int) -> Markup:
        parts = []
        for outer, run in groupby(blocks, lambda block: block.nesting[depth : depth + 1] * (depth < _DEEPEST)):
            inner = list(run)
            if outer == ">":
                parts.append(_element("blockquote", self.blocks(inner, depth + 1)))
            else:
                parts += [self._list(inner, depth)] if outer else self._flat(inner)
        return Markup("\n").join(parts)

    def _list(self, blocks: Sequence[Block], depth: int) -> Markup:
        starts = [
            at for at, each in enumerate(blocks) if not at or (each.kind, len(each.nesting)) == ("item", depth + 1)
        ]
        is_numbered, items = blocks[0].kind == "item" and blocks[0].level > 0, Markup()
        for start, end in pairwise([*starts, len(blocks)]):
            number = Markup(' value="{}"').format(blocks[start].level) if is_numbered else ""
            items += Markup("<li{}>{}</li>").format(number, self.blocks(blocks[start:end], depth + 1))
        return _element("ol" if is_numbered else "ul", items)

    def _flat(self, blocks: Sequence[Block]) -> Iterator[Markup]:
        for kind, run in groupby(blocks, lambda block: block.kind):
            alike = list(run)
            yield from self._tables(alike) if kind == "row" else map(self._block, alike)

    def _block(self, block: Block) -> Markup:
        if block.kind == "formula":
            return formula(block.text, is_block=True)
        inner = self._inline(block, 0, len(block.text))
        if block.kind == "heading":
            return _element(f"h{min(max(block.level, 2) + 1, 6)}", inner)
        if block.kind == "code":
            return Markup('<pre tabindex="0"><code>{}</code></pre>').format(inner)
        return Markup('<p class="{}" dir="auto">{}</p>').format(block.kind, inner)

    def _tables(self, rows: Sequence[Block]) -> Iterator[Markup]:
        starts = [at for at, row in enumerate(rows) if not (at and row.level)]
        for start, end in pairwise([*starts, len(rows)]):
            lines = [self._row(row, "td" if at else "th") for at, row in enumerate(rows[start:end])]
            yield Markup('<div class="table" tabindex="0"><table>{}</table></div>').format(Markup().join(lines))

    def _row(self, row: Block, tag: str) -> Markup:
        cells, start = [], 0
        for cell in row.cells:
            cells.append(_element(tag, self._inline(row, start, start + len(cell))))
            start += len(cell) + 1
        return _element("tr", Markup().join(cells))

    def _inline(self, block: Block, start: int, end: int) -> Markup:
        """Cut at every edge of a span, so that a match may run across them."""
        found = self._find(block.text[start:end])
        spans = [span for span in block.spans if start <= span[0] <= span[1] <= end]
        edges = sorted({start, end, *(edge for span in spans for edge in span[:2])})
        opening = {edge: [*run] for edge, run in groupby(sorted(spans), lambda span: span[0])}
        parts, active = list[Markup](), list[Span]()
        for first, last in pairwise([*edges, end]):
            parts += [_image(*span[3:]) for span in opening.get(first, ()) if span[2] == "image"]
            active = [span for span in (*active, *opening.get(first, ())) if span[1] > first]
            if not (text := block.text[first:last]):
                continue
            shift = first - start
            inside = [(max(a - shift, 0), b - shift) for a, b in found if a < shift + len(text) and b > shift]
            piece = marked(text, inside)
            for _, _, style, url, _ in sorted(active, key=lambda span: (span[2] != "tex", span[2] == "link")):
                if style == "tex":
                    piece = formula(text.strip("$").removeprefix(r"\(").removesuffix(r"\)"), is_block=False)
                elif style in _TAGS:
                    piece = Markup("<{0}>{1}</{0}>").format(_TAGS[style], piece)
                elif url.startswith(SCHEMES) and text.strip():
                    piece = _LINK.format(url, piece)
            parts.append(piece)
        return Markup().join(parts)


def _image(url: str, alt: str) -> Markup:
    words = marked(alt or urlsplit(url).path.rpartition("/")[2][:40] or "…", [])
    return Markup('<span class="picture">{}</span>').format(
        _LINK.format(url, words) if url.startswith(SCHEMES) else words
    )
