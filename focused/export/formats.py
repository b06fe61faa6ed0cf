"""Writing rows to a file, in the format that its name asks for."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from focused.export.rows import Row
from focused.language.display import escape_json, printable
from focused.records.errors import FocusedError

Writer = Callable[[Path, Iterable[Row], Sequence[str]], None]


def json_line(row: Row) -> str:
    return escape_json(json.dumps(row, ensure_ascii=False, default=str))


def spreadsheet_cell(value: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, list | dict):
        is_words = isinstance(value, list) and all(isinstance(each, str) for each in value)
        value = "; ".join(value) if is_words else json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    return ("'" if value.lstrip().startswith(tuple("=+-@＝＋－＠")) else "") + printable(value)


def _write_jsonl(path: Path, rows: Iterable[Row], _fields: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json_line(row) + "\n" for row in rows)


def _write_csv(path: Path, rows: Iterable[Row], fields: Sequence[str]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel garbles Chinese
        writer = csv.writer(file)
        writer.writerow(map(spreadsheet_cell, fields))
        writer.writerows([spreadsheet_cell(row.get(name)) for name in fields] for row in rows)


WRITERS: dict[str, Writer] = {".jsonl": _write_jsonl, ".csv": _write_csv}


def write_rows(path: Path, rows: Iterable[Row], fields: Sequence[str]) -> int:
    """Return how many were written. A file that is there already stays until the new one is whole."""
    writer = WRITERS.get(path.suffix.lower())
    if writer is None:
        raise FocusedError(f"cannot tell the format of {path}: its name must end in {', '.join(WRITERS)}")
    count = 0

    def counted() -> Iterable[Row]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            writer(partial, counted(), fields)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise FocusedError(f"cannot write {path}: {error.strerror}") from error
    return count
