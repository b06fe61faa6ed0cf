"""Bringing a store up to the present schema."""

from collections.abc import Callable
from uuid import uuid4

from sqlalchemy import Connection, inspect, select

from focused.records.errors import FocusedError
from focused.records.feature import parts
from focused.records.reason import Message
from focused.store import format2, postgres, schema
from focused.store.sql import upsert

# STEPS[n] turns version n into version n + 1.
STEPS: dict[int, Callable[[Connection], None]] = {1: format2.migrate}


def stored_version(connection: Connection) -> int | None:
    """None for a database that holds no store."""
    if not inspect(connection).has_table(schema.meta.name):
        return None
    value = connection.scalar(select(schema.meta.c.value).where(schema.meta.c.name == "schema"))
    return None if value is None else int(value)


def has_every_table(connection: Connection) -> bool:
    """A feature may have been added since the store was made."""
    parts("tables")
    parts("reasons")  # so that whatever the store holds can be put into words
    return schema.metadata.tables.keys() <= set(inspect(connection).get_table_names())


def migrate(connection: Connection, name: str) -> None:
    parts("tables")
    parts("reasons")  # so that whatever the store holds can be put into words
    version = stored_version(connection)
    if version is None:
        if set(inspect(connection).get_table_names()) & set(schema.metadata.tables):
            raise FocusedError(Message("{} holds another program's tables", name))
        schema.metadata.create_all(connection)
        upsert(connection, schema.meta, [("id", uuid4().hex)])
    elif version > schema.VERSION:
        raise FocusedError(
            Message("the store {} has format {}, and this release reads up to {}", name, version, schema.VERSION)
        )
    else:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA secure_delete = ON")  # a step may remove secrets
        for step in range(version, schema.VERSION):
            STEPS[step](connection)
        schema.metadata.create_all(connection)
    if connection.dialect.name == "postgresql" and version != schema.VERSION:
        postgres.store_as_given(connection)
    upsert(connection, schema.meta, [("schema", str(schema.VERSION))])
