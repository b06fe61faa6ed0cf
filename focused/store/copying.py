"""Moving a whole store to another address."""

from sqlalchemy import delete, func, insert, select, update

from focused.records.errors import FocusedError
from focused.store import schema
from focused.store.database import Database, Store
from focused.store.sql import upsert

_BATCH = 500
# The copy is a store of its own, and no worker is running on it.
_NOT_COPIED = (schema.meta, schema.workers)
_BACKLOG = (schema.backlog, schema.backlog_segments, schema.backlog_exits)  # PostgreSQL has those links in its queue


def copy_store(source: Store, target: Store) -> int:
    """From one consistent view, in one transaction. Return the number of pages."""
    if source.id == target.id:
        raise FocusedError(f"{source.name} and {target.name} are the same store")
    with source.read() as reading, target.write() as writing:
        if writing.topics.all():
            raise FocusedError(f"the store {target.name} is not empty")
        for table in schema.metadata.sorted_tables:
            if table in _NOT_COPIED or (target.is_shared and table in _BACKLOG):
                continue
            writing.connection.execute(delete(table))
            size = 1 if table.info.get("has_large_rows") else _BATCH
            rows = reading.connection.execute(select(table).execution_options(yield_per=size))
            for batch in rows.mappings().partitions():
                writing.connection.execute(insert(table), [dict(row) for row in batch])
            if target.is_shared and (serial := table.autoincrement_column) is not None:
                last = select(func.coalesce(func.max(serial), 0) + 1).scalar_subquery()
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                writing.connection.execute(select(func.setval(sequence, last, False)))
        if target.is_shared:
            _queue_backlog(reading, writing)
        writing.connection.execute(update(schema.hosts).values(worker=None))
        notes = select(schema.meta).where(schema.meta.c.name != "id")
        upsert(writing.connection, schema.meta, list(map(tuple, reading.connection.execute(notes))))
        return writing.pages.count()


def _queue_backlog(reading: Database, writing: Database) -> None:
    for topic in reading.topics.all():
        for rows, *_ in reading.backlog.batches(topic.name):
            writing.queue.add(reading.backlog.entries([row.key for row in rows]).values())
            writing.evidence.add(topic.name, rows)
