"""What the queries share."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import BindParameter, Column, Connection, Executable, Row, Table, bindparam

from focused.records.entry import Entry
from focused.store.schema import ReasonText, queue

# In `column.in_(KEYS)`, stands for the keys given to Queries._with_keys.
KEYS: BindParameter[Any] = bindparam("keys", expanding=True)
_KEYS_A_QUERY = 5000
_as_row = attrgetter(*queue.columns.keys())


class Queries:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def _with_keys(self, query: Executable, keys: Iterable[int], **values: Any) -> Iterator[Row[*tuple[Any, ...]]]:
        ordered = sorted(keys)
        for start in range(0, len(ordered), _KEYS_A_QUERY):
            result = self.connection.execute(query, {"keys": ordered[start : start + _KEYS_A_QUERY], **values})
            if result.returns_rows:
                yield from result.all()

    def _update_keys(self, statement: Executable, keys: Iterable[int], **values: Any) -> None:
        list(self._with_keys(statement, keys, **values))


def key_at(share: float) -> int:
    """Keys are hashes, so about this share of them is no higher."""
    return min(int(share * 2**64), 2**64 - 1) - 2**63


def entry_rows(entries: Iterable[Entry]) -> list[tuple[Any, ...]]:
    """For the queue, in the order of its keys."""
    return sorted(map(_as_row, entries), key=itemgetter(0))


def upsert(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]], update: str | None = None) -> None:
    """Write whole rows. `update` is the SET clause for a key that exists: None replaces the row, "" keeps it.

    With any other clause, no key may come twice.
    """
    for at in (at for at, column in enumerate(table.columns) if isinstance(column.type, ReasonText)):
        rows = [(*row[:at], row[at].dump(), *row[at + 1 :]) if row[at] else row for row in rows]
    # Straight to the driver: binding by name costs more than the write itself, and a page has many links.
    if len(rows) > 1 and connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_upsert_sql(table, update, _from_arrays(table)), _arrays(table, rows, update))
    elif rows:
        marks = ["?" if connection.dialect.name == "sqlite" else "%s"] * len(table.columns)
        connection.exec_driver_sql(_upsert_sql(table, update, f"VALUES ({', '.join(marks)})"), list(rows))


def _arrays(table: Table, rows: Sequence[tuple[Any, ...]], update: str | None) -> tuple[list[Any], ...]:
    """One for each column, so that the server runs one statement. That may not write a row twice."""
    if update is None:
        key = itemgetter(*(at for at, column in enumerate(table.columns) if column.primary_key))
        rows = list({key(row): row for row in rows}.values())
    kinds = [str if isinstance(column.type, ReasonText) else column.type.python_type for column in table.columns]
    return tuple(
        [each if each is None else kind(each) for each in values]
        for kind, values in zip(kinds, zip(*rows, strict=True), strict=True)
    )


@cache
def _from_arrays(table: Table) -> str:
    return f"SELECT * FROM unnest({', '.join(f'CAST(%b AS {_type_of(each)}[])' for each in table.columns)})"


def _type_of(column: Column[Any]) -> str:
    from sqlalchemy.dialects import postgresql

    return column.type.compile(postgresql.dialect())  # type: ignore[no-untyped-call]


@cache
def _upsert_sql(table: Table, update: str | None, source: str) -> str:
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    if update is None:
        update = ", ".join(f'"{c.name}" = excluded."{c.name}"' for c in table.columns if not c.primary_key)
    action = f"UPDATE SET {update}" if update else "NOTHING"
    return f"INSERT INTO {table.name} ({names}) {source} ON CONFLICT ({key}) DO {action}"
