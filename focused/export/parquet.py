"""Rows as a Parquet file."""

import json
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from focused.export.rows import Row, field_types
from focused.records.extras import require_extra
from focused.records.reason import Message

_ROWS_A_GROUP = 2000


def write_parquet(path: Path, rows: Iterable[Row], fields: Collection[str]) -> None:
    require_extra("parquet", Message("a Parquet file"))
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    if not isinstance(fields, Mapping):
        found = field_types(rows := list(rows))
        fields = {name: found.get(name, str) for name in fields}
    arrow = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), list: pa.list_(pa.string())}
    schema = pa.schema([(name, arrow.get(kind, pa.string())) for name, kind in fields.items()])
    cells = ({name: _cell(row.get(name), kind) for name, kind in fields.items()} for row in rows)
    with ParquetWriter(path, schema, compression="zstd") as writer:
        while group := list(islice(cells, _ROWS_A_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _cell(value: Any, kind: type) -> Any:
    return json.dumps(value, ensure_ascii=False, default=str) if kind is object and value is not None else value
