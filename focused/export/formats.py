"""Writing rows to a file, in the format that its name asks for."""

import csv
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from focused.export.files import is_stream, replacing
from focused.export.parquet import write_parquet
from focused.export.rows import Row
from focused.language.display import json_line, printable
from focused.records.errors import FocusedError

T = TypeVar("T")
Writer = Callable[[Path, Iterable[Row], Collection[str]], None]


def spreadsheet_cell(value: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, list | dict):
        is_words = isinstance(value, list) and all(isinstance(each, str) for each in value)
        value = "; ".join(value) if is_words else json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    return ("'" if value.lstrip().startswith(tuple("=+-@＝＋－＠")) else "") + printable(value)


def _write_jsonl(path: Path, rows: Iterable[Row], _fields: Collection[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json_line(row) + "\n" for row in rows)


def _write_csv(path: Path, rows: Iterable[Row], fields: Collection[str]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel garbles Chinese
        writer = csv.writer(file)
        writer.writerow(map(spreadsheet_cell, fields))
        writer.writerows([spreadsheet_cell(row.get(name)) for name in fields] for row in rows)


WRITERS: dict[str, Writer] = {".jsonl": _write_jsonl, ".csv": _write_csv, ".parquet": write_parquet}


class Counted(Generic[T]):
    def __init__(self, things: Iterable[T]) -> None:
        self._things, self.count = things, 0

    def __iter__(self) -> Iterator[T]:
        for thing in self._things:
            self.count += 1
            yield thing

    def is_empty(self) -> bool:
        return not self.count


def by_ending(path: Path, choices: Mapping[str, T]) -> T:
    """A stream, such as /dev/stdout, need not have one, and then gets the first choice."""
    for ending, choice in choices.items():
        if path.name.lower().endswith(ending):
            return choice
    if is_stream(path):
        return next(iter(choices.values()))
    raise FocusedError(f"cannot tell the format of {path}: its name must end in {', '.join(choices)}")


def write_rows(path: Path, rows: Iterable[Row], fields: Collection[str], private: bool = False) -> int:
    """Return how many were written. `fields` may map each name to its type, which lets Parquet stream."""
    writer, counted = by_ending(path, WRITERS), Counted(rows)
    with replacing(path, private, counted.is_empty) as unfinished:
        writer(unfinished, counted, fields)
    return counted.count
