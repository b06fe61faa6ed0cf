"""What the queries share."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import BindParameter, Connection, Executable, Row, Table, bindparam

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
    """Write whole rows. `update` is the SET clause for a key that exists: None replaces the row, "" keeps it."""
    for at in (at for at, column in enumerate(table.columns) if isinstance(column.type, ReasonText)):
        rows = [(*row[:at], row[at].dump(), *row[at + 1 :]) if row[at] else row for row in rows]
    if rows:
        # Straight to the driver: binding by name costs more than the write itself, and a page has many links.
        connection.exec_driver_sql(_upsert_sql(table, update, connection.dialect.name), list(rows))


@cache
def _upsert_sql(table: Table, update: str | None, dialect: str) -> str:
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    marks = ", ".join("?" if dialect == "sqlite" else "%s" for _ in table.columns)
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    if update is None:
        update = ", ".join(f'"{c.name}" = excluded."{c.name}"' for c in table.columns if not c.primary_key)
    action = f"UPDATE SET {update}" if update else "NOTHING"
    return f"INSERT INTO {table.name} ({names}) VALUES ({marks}) ON CONFLICT ({key}) DO {action}"
