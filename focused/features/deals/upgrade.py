"""From format 1 to format 2."""

from sqlalchemy import Connection, func, update

from focused.store.schema import runs


def rename_spiders(connection: Connection) -> None:
    """A refresh loads the last run's spider by its path."""
    for old, new in (("deals", "shops"), ("examples", "examples")):
        path = func.replace(runs.c.spider, f"focused.spiders.{old}:", f"{__package__}.spiders.{new}:")
        connection.execute(update(runs).values(spider=path))
