"""Tables of data, as against those that lay a page out, and the column of each cell."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

_PAGE_PARTS = "table, h1, h2, h3, form"
_PASSAGES = "pre, blockquote, h4, hr, div div, p + p, br + br, li + li"
_LONGEST_CELL = 400  # characters, on average
_WIDEST_SPAN, _WIDEST = 30, 200


def holds_data(table: LexborNode) -> bool:
    if table.attrs.get("role") == "presentation":
        return False
    rows = [row for part in table.iter() for row in part.iter() if row.tag == "tr"]
    cells = [cell.tag for row in rows for cell in row.iter() if cell.tag in ("td", "th")]
    has_header = cells[:1] == ["th"] or cells[1:2] == ["th"]
    if len(rows) < 2 or (len(cells) <= len(rows) and not has_header):
        return False
    parts = (part for part in table.iter() if part.is_element_node)
    if any(part.css_first(_PAGE_PARTS if has_header else f"{_PAGE_PARTS}, {_PASSAGES}") for part in parts):
        return False
    return has_header or len(table.text(strip=True)) < _LONGEST_CELL * len(cells)


@dataclass(slots=True)
class Grid:
    row: int = -1
    column: int = 0  # the next free one
    held: dict[int, int] = field(default_factory=dict)  # columns that a cell above reaches into, and its last row

    def next_row(self) -> None:
        self.row, self.column = self.row + 1, 0

    def place(self, values: dict[str, str | None]) -> int:
        """The column of the next cell, which has these attributes."""
        column = self.column
        while self.held.get(column, -1) >= self.row:
            column += 1
        self.column = column + 1
        if column < _WIDEST and ("colspan" in values or "rowspan" in values):
            self.column = column + min(_span(values.get("colspan")), _WIDEST_SPAN)
            self.held |= dict.fromkeys(range(column, self.column), self.row + _span(values.get("rowspan")) - 1)
        return column


def _span(value: str | None) -> int:
    return max(int(value), 1) if value and value.isdecimal() and len(value) < 5 else 1
