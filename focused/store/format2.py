"""From format 1 to format 2.

New tables, columns and indexes come from the schema, before the steps run. A new column allows NULL or has a
`server_default`. A step moves or rewrites what the old store holds. All of it is one transaction.
"""

import re
from collections.abc import Callable

from sqlalchemy import Connection, Text, inspect, select, type_coerce, update
from sqlalchemy.schema import CreateColumn

from focused.records import reasons  # noqa: F401  (declares them)
from focused.records.feature import parts
from focused.records.priority import Tier
from focused.records.reason import TEXT, Reason, wordings
from focused.store import format2_secrets as format2_logins
from focused.store import schema
from focused.store.format2_blocks import texts_to_blocks, widen_terms
from focused.store.format2_guesses import rekey_urls, reopen_guesses


def rename_columns(connection: Connection) -> None:
    connection.exec_driver_sql("DROP INDEX evidence_best")
    connection.exec_driver_sql("ALTER TABLE evidence RENAME COLUMN bias TO bonus")
    connection.exec_driver_sql("ALTER TABLE hosts RENAME COLUMN rest_until TO backoff_until")


def drop_marks(connection: Connection) -> None:
    """By these the workers of format 1 told each other of new links. None is running now."""
    connection.exec_driver_sql("DROP INDEX ix_hosts_mark")
    connection.exec_driver_sql("ALTER TABLE hosts DROP COLUMN mark")
    connection.exec_driver_sql("ALTER TABLE workers DROP COLUMN seen")
    connection.execute(update(schema.workers).values(best="{}"))  # a killed one's lease may still run


def give_evidence_rowids(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("ALTER TABLE evidence RENAME TO old_evidence")
        schema.evidence.create(connection)
        names = ", ".join(column["name"] for column in inspect(connection).get_columns("old_evidence"))
        connection.exec_driver_sql(f"INSERT INTO evidence ({names}) SELECT {names} FROM old_evidence")
        connection.exec_driver_sql("DROP TABLE old_evidence")


def split_off_tiers(connection: Connection) -> None:
    """Format 1 wrote a tier as that many times 1e12, in both columns."""
    for tier in (Tier.EXAMPLE, Tier.SEED, Tier.DUE):
        is_in_tier = schema.evidence.c.bonus >= tier * 1e12
        connection.execute(update(schema.evidence).where(is_in_tier).values(tier=int(tier), score=0, bonus=0))


def add_what_the_schema_has_gained(connection: Connection) -> None:
    schema.metadata.create_all(connection)
    inspector = inspect(connection)
    for table in schema.metadata.sorted_tables:
        present = {column["name"] for column in inspector.get_columns(table.name)}
        for column in table.columns:
            if column.name not in present:
                connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD {CreateColumn(column).compile(connection)}")
        for index in table.indexes:
            index.create(connection, checkfirst=True)


def reason_in(sentence: str) -> Reason | None:
    """The reason that is worded so. The longest wording that fits wins."""
    for code, wording in sorted(wordings().items(), key=lambda each: -len(each[1])):
        pattern = re.escape(wording).replace(r"\{\}", "(.+?)").replace(r"\{:d\}", "([1-9][0-9]*)")
        if code != TEXT.code and (match := re.fullmatch(pattern, sentence, re.DOTALL)):
            return Reason(code)(*(int(v) if "{:d}" in wording else reason_in(v) or v for v in match.groups()))
    return None


def code_reasons(connection: Connection) -> None:
    """Format 1 stored English sentences."""
    for table in schema.metadata.sorted_tables:
        for column in (each for each in table.columns if isinstance(each.type, schema.ReasonText)):
            said = type_coerce(column, Text)
            for sentence in connection.scalars(select(said).where(said.is_not(None)).distinct()).all():
                reason = reason_in(sentence) or TEXT(sentence)
                connection.execute(update(table).where(said == sentence).values({column: reason}))


STEPS: list[Callable[[Connection], None]] = [
    rename_columns,
    drop_marks,
    give_evidence_rowids,
    add_what_the_schema_has_gained,
    split_off_tiers,
    texts_to_blocks,
    widen_terms,
    rekey_urls,
    format2_logins.keep_accounts_private,  # its notes hold the new keys
    reopen_guesses,
    code_reasons,
]


def migrate(connection: Connection) -> None:
    for step in (*STEPS, *parts("upgrade")):
        step(connection)
