"""Tables as editors and spreadsheets save them: any usual separator, with title lines, comments and blank rows."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from focused.pages.files import MAX_FILE_BYTES, read_text
from focused.records.errors import FocusedError

URL_HEADINGS = ("url", "urls", "link", "links", "seed", "seeds", "website", "address", "网址", "链接", "網址", "連結")
LABEL_HEADINGS = (
    "label",
    "labels",
    "class",
    "category",
    "relevant",
    "标签",
    "类别",
    "分类",
    "相关",
    "是否相关",
    "標籤",
)
_SEPARATORS = "\t;,，|"
_NO_SEPARATOR = "\x1f"
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_ROWS_SAMPLED = 30


class Line(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    path: Path
    columns: dict[str, int]  # the place of each role that the header names; empty without a header
    lines: list[Line]
    width: int  # of the header, or 0

    def cell(self, line: Line, role: str) -> str:
        place = self.columns.get(role)
        return line.cells[place] if place is not None and place < len(line.cells) else ""

    def error(self, line: Line, problem: str) -> FocusedError:
        return FocusedError(f"{self.path}, line {line.number}: {problem}")


def read_table(path: Path, roles: Mapping[str, Sequence[str]]) -> Table:
    """`roles` gives the headings that a column may have, the surest first."""
    if path.suffix.lower() in _WORKBOOKS:
        raise FocusedError(f"{path} is a workbook: save it as CSV")
    csv.field_size_limit(MAX_FILE_BYTES)
    text = re.sub(r"\Asep=.\s*?\n", "\n", read_text(path))
    samples = {each: list(islice(_lines(text, each), _ROWS_SAMPLED)) for each in _SEPARATORS}
    headers = [(each, line, _columns(line, roles)) for each, lines in samples.items() for line in lines]
    # A title line may be a heading too, so the fullest wins.
    best = max(headers, key=lambda header: (len(header[2]), len(header[1].cells)), default=None)
    if best and best[2]:
        separator, header, columns = best
        separator = separator if len(header.cells) > 1 else _NO_SEPARATOR
        lines = [line for line in _checked(path, text, separator) if line.number > header.number]
        if not (rows := [line for line in lines if line.cells != header.cells]):
            raise FocusedError(f"{path} has a header on line {header.number}, but no rows below it")
        return Table(path, columns, rows, len(header.cells))
    # In a plain list, a comma is part of a URL.
    allowed = _SEPARATORS if path.suffix.lower() == ".csv" else "\t"
    separator = max(allowed, key=lambda each: _regularity(samples[each]))
    return Table(path, {}, _checked(path, text, separator if _regularity(samples[separator]) else _NO_SEPARATOR), 0)


def plain(text: str) -> str:
    """A heading or a label without what varies as people type it."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").strip(" '*:?.。").split())


def _lines(text: str, separator: str) -> Iterator[Line]:
    reader, number = csv.reader(StringIO(text, newline=None), delimiter=separator, skipinitialspace=True), 1
    for row in reader:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in row]
        if any(cell.strip(",;") for cell in cells) and not (cells[0].startswith(("#", "```")) and not any(cells[1:])):
            yield Line(number, cells)
        number = reader.line_num + 1


def _checked(path: Path, text: str, separator: str) -> list[Line]:
    """A quote that is never closed would swallow the rest of the file."""
    lines = list(_lines(f"{text}\nend", separator))
    if lines[-1].cells != ["end"]:
        raise FocusedError(f"{path}, line {lines[-1].number}: a quotation mark is not closed")
    return lines[:-1]


def _columns(line: Line, roles: Mapping[str, Sequence[str]]) -> dict[str, int]:
    cells = [plain(cell[:40]) for cell in line.cells]
    places = {role: [cells.index(name) for name in names if name in cells] for role, names in roles.items()}
    return {role: found[0] for role, found in places.items() if found}


def _regularity(lines: Sequence[Line]) -> int:
    """How many lines have the usual number of cells, if they are at least half and it is more than one."""
    count = max(Counter(len(line.cells) for line in lines if len(line.cells) > 1).values(), default=0)
    return count if 2 * count >= len(lines) else 0
