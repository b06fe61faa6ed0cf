"""An XLSX file: a heading and a table for each sheet that is shown. A formula gives the value that was saved."""

from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from itertools import chain

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from focused.pages.limits import MAX_UNPACKED_SHEETS, Unreadable
from focused.pages.office.package import Package
from focused.pages.office.writer import Run, Writer
from focused.records.reasons import TOO_COSTLY

_TITLE_LINES = 5


def read_sheets(package: Package, _name: str, writer: Writer) -> None:
    if package.size(".xml") > MAX_UNPACKED_SHEETS:  # calamine reads a sheet whole
        raise Unreadable(TOO_COSTLY)
    with CalamineWorkbook.from_filelike(BytesIO(package.body)) as book:
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False, load_hyperlinks=True)
                if sheet.start:
                    _read_sheet(sheet, sheet.start, writer)


def _read_sheet(sheet: CalamineSheet, start: tuple[int, int], writer: Writer) -> None:
    is_first = not writer.blocks
    writer.add("heading", [Run(sheet.name)], level=2)
    writer.start_table()
    targets = {link.range[0]: link.target or "" for link in sheet.hyperlinks}
    rows: Iterator[list[list[Run]]] = (
        [
            [Run(_shown(cell), None, targets.get((y, x), ""))] if cell != "" else []
            for x, cell in enumerate(row, start[1])
        ]
        for y, row in enumerate(sheet.iter_rows())
    )
    # Lines of one cell above the table are its title, its unit or its date, and must not become its header.
    lines = 0
    for row in rows:
        if len(filled := list(filter(None, row))) > 1 or lines == _TITLE_LINES:
            rows = chain([row], rows)
            break
        if text := writer.add("paragraph", chain.from_iterable(filled)):
            writer.title = text if is_first and not lines and sheet.width > 1 else writer.title
            lines += sheet.width > 1
    for row in rows:
        writer.add_row(row)


def _shown(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision, which hides the noise of binary fractions
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)
