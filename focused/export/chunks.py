"""A page's Markdown in chunks of limited size, for retrieval.

Each section starts a chunk, so a chunk has one path of headings, and an edit changes only its own section's hashes.
A long section is cut between blocks, and only a block that is too long by itself is cut inside.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from focused.export.commonmark import dedented, markdown
from focused.records.document import Block, Span

SMALLEST_CHUNK = 50
# Where a block may be cut, best first: after a line, a sentence, a clause or a word.
_CUTS = [re.compile(each) for each in (r"\n", r"[.!?][\"”’)]? +|[。！？][”’」』）]?", r"[,;:] +|[，；：、]", r"\s+")]
_CODE_CUTS = [re.compile(each) for each in (r"\n\n", r"\n", r" +")]
_LEADS = ("heading", "term")


class Chunk(NamedTuple):
    headings: list[str]
    markdown: str


class _Piece(NamedTuple):
    block: Block
    size: int  # about what it adds to a chunk
    header: Block | None = None  # what stands above this row if it is the first of its table in a chunk


def chunks(blocks: Iterable[Block], size: int) -> Iterator[Chunk]:
    for headings, section in _sections(map(dedented, blocks)):  # before code is cut, so its parts line up
        whole = _written(section) if sum(len(block.text) for block in section) <= size else None
        texts = [whole] if whole is not None and len(whole) <= size else _packed(list(_pieces(section, size)), size)
        yield from (Chunk(headings, text) for text in texts if text)


def _written(blocks: Iterable[Block]) -> str:
    return markdown(blocks, keep_indent=True)


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[list[str], list[Block]]]:
    """A heading with nothing under it but a lower one joins that one's section."""
    path: list[Block] = []
    section: list[Block] = []
    for block in blocks:
        if block.kind == "heading" and block.text.strip():
            if section and (section[-1].kind != "heading" or section[-1].level >= block.level):
                yield [" ".join(each.text.split()) for each in path], section
                section = []
            path = [*(each for each in path if each.level < block.level), block]
        section.append(block)
    yield [" ".join(each.text.split()) for each in path], section


def _packed(pieces: Sequence[_Piece], size: int) -> Iterator[str]:
    """Every piece fits by itself."""
    start = 0
    while start < len(pieces):
        header = pieces[start].header
        end, used = start + 1, pieces[start].size + (len(_written([header])) if header else 0)
        while end < len(pieces) and (used := used + pieces[end].size) <= size + 2:
            end += 1
        while True:
            end = _best_end(pieces, start, end)
            if len(text := _written(_with_headers(pieces[start:end]))) <= size or end == start + 1:
                break
            end = max(start + 1, min(end - 1, start + (end - start) * size // len(text)))
        yield text
        start = end


def _best_end(pieces: Sequence[_Piece], start: int, end: int) -> int:
    """The last place where the least is torn apart, without leaving the chunk under a third full."""
    if end == len(pieces):
        return end
    best, least, spare = end, _bond(pieces, end), sum(piece.size for piece in pieces[start:end]) * 2 / 3
    for place in range(end - 1, start, -1):
        spare -= pieces[place].size
        if not least or spare < 0:
            break
        if (bond := _bond(pieces, place)) < least:
            best, least = place, bond
    return best


def _bond(pieces: Sequence[_Piece], place: int) -> int:
    """How much the piece at this place belongs with the one before it."""
    before, (block, _, header) = pieces[place - 1].block, pieces[place]
    if before.kind in _LEADS or block.kind == "caption" or (header and before.kind == "row" and not before.level):
        return 100
    if header:
        return 2 + len(block.nesting)
    inside = min(len(block.nesting) + (block.kind != "item"), len(before.nesting) + 1) if block.nesting else 0
    return (inside if before.nesting else 0) + (block.kind == "definition") + before.text.endswith((":", "："))


def _with_headers(pieces: Sequence[_Piece]) -> Iterator[Block]:
    last = None
    for block, _, header in pieces:
        if header and not (last and last.kind == "row" and last.level < block.level):
            yield header
        yield (last := block)


def _pieces(section: list[Block], size: int) -> Iterator[_Piece]:
    lead = 0  # the size of the headings, while nothing else has come
    for at, block in enumerate(section):
        if block.kind != "row":
            yield from _parts(block, size, size - lead if lead < size / 2 else size)
        else:
            if not at or section[at - 1].kind != "row" or block.level <= section[at - 1].level:
                names, header = block, None
            elif header is None:
                is_short = len(_written([names])) < size * 2 / 3
                header = names if is_short else Block("row", "\t" * names.text.count("\t"), nesting=names.nesting)
            yield from _row_parts(block, header, names, size)
        lead = lead + len(_written([block])) + 2 if block.kind == "heading" else 0


def _row_parts(row: Block, header: Block | None, names: Block, size: int) -> Iterator[_Piece]:
    """A row that is too long for any chunk becomes a paragraph for each cell, after the name of its column."""
    if len(text := _written([header, row] if header else [row])) <= size:
        yield _Piece(row, len(text.rpartition("\n")[2]) + 1 if header else len(text) + 2, header)
        return
    start, columns = 0, names.cells if header else []
    for column, cell in enumerate(row.cells):
        block = _slice(row._replace(kind="paragraph", level=0), start, start + len(cell))
        if cell and column < len(columns) and 0 < len(columns[column]) < size / 4:
            name = f"{columns[column]}: "
            block = block._replace(text=name + cell, spans=tuple(_moved(span, len(name)) for span in block.spans))
        yield from _parts(block, size, size)
        start += len(cell) + 1


def _parts(block: Block, size: int, first_size: int) -> Iterator[_Piece]:
    if len(block.text) <= size and len(text := _written([block])) <= size:
        yield _Piece(block, len(text) + 2)
        return
    block, start, room = _cuttable(block, size), 0, first_size
    while True:
        end = min(start + room, len(block.text))
        while True:
            end = _cut_at(block, start, end)
            if (length := len(_written([part := _slice(block, start, end)]))) <= room:
                break
            if end <= start + 1:  # a crowd of images in one place, or of marks around one letter
                yield from _unmarked(part, size)
                break
            end = max(start + 1, min(end - 1, start + (end - start) * room // length))
        if length <= room:
            yield _Piece(part, length + 2)
        if end == len(block.text):
            return
        start, room = end, size
        if block.kind in ("item", "heading"):
            block = block._replace(kind="paragraph")


def _unmarked(block: Block, size: int) -> Iterator[_Piece]:
    images = (Block("image", "", ((0, 0, *span[2:]),)) for span in block.spans if span[2] == "image")
    for each in (*images, Block("paragraph", block.text)):
        if len(text := _written([each])) <= size:
            yield _Piece(each, len(text) + 2)
        else:
            yield from _parts(Block("paragraph", each.spans[0][4]), size, size)


def _cuttable(block: Block, size: int) -> Block:
    """Without the marks that alone would fill a chunk. The words of such a link stay."""
    spans = tuple(span for span in block.spans if span[2] != "link" or len(span[3]) + 6 < size)
    nesting = block.nesting[-max(size // 100, 1) :]
    return block._replace(spans=spans, nesting=nesting, language=block.language[: size // 5])


def _cut_at(block: Block, start: int, end: int) -> int:
    """The best place at or before `end`, if it can be outside links, code and formulas."""
    if end == len(block.text):
        return end
    spans = [span for span in block.spans if span[2] in ("link", "code", "tex") and span[0] < end and span[1] > start]
    for pattern in _CODE_CUTS if block.kind == "code" else _CUTS:
        is_line = block.kind == "code" and pattern.pattern == r"\n"
        places = [
            found.end() for found in pattern.finditer(block.text, start + (1 if is_line else (end - start) // 3), end)
        ]
        for place in reversed(places):
            if not any(span[0] < place < span[1] for span in spans):
                return place
    if across := [span[0] for span in spans if start < span[0] < end < span[1]]:
        return min(across)
    return block.text.rfind(" ", start + 1, end) + 1 or end


def _slice(block: Block, start: int, end: int) -> Block:
    """An image goes with the text after it. A part of a formula is none, and becomes code."""
    spans: list[Span] = []
    is_last = end == len(block.text) or block.text[end] == "\t"
    for first, last, style, url, alt in block.spans:
        if start <= first == last < end + is_last or max(first, start) < min(last, end):
            style = "code" if style == "tex" and (first < start or last > end) else style
            spans.append((max(first, start) - start, min(last, end) - start, style, url, alt))
    return block._replace(text=block.text[start:end], spans=tuple(spans))


def _moved(span: Span, by: int) -> Span:
    return span[0] + by, span[1] + by, *span[2:]
