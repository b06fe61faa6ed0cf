"""What per-site spiders made. An item that a later fetch no longer gives is ended, not deleted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import insert, select, true, update

from focused.records.outcome import OwnItem
from focused.store.schema import items
from focused.store.sql import Queries


class StoredItem(NamedTuple):
    id: int
    key: int | None
    created_at: float
    ended_at: float | None
    type: str
    fields: str


class ItemQueries(Queries):
    def replace(self, key: int | None, made: Sequence[OwnItem], now: float) -> bool:
        """These are now the request's items. An unchanged one keeps its row. Return whether any differ."""
        new, ended = Counter(made), []
        if key is not None:
            for row in self.connection.execute(select(items).where(items.c.key == key, items.c.ended_at.is_(None))):
                if new[item := OwnItem(row.type, row.fields)]:
                    new[item] -= 1
                else:
                    ended.append(row.id)
        if ended:
            self.connection.execute(update(items).where(items.c.id.in_(ended)).values(ended_at=now))
        if rows := [{"key": key, "created_at": now, "type": i.type, "fields": i.fields} for i in new.elements()]:
            self.connection.execute(insert(items), rows)
        return bool(ended or rows)

    def made_with(self, key: int, since: float) -> list[str]:
        """The fields of the request's current items that are as young as this."""
        query = select(items.c.fields).where(
            items.c.key == key, items.c.ended_at.is_(None), items.c.created_at >= since
        )
        return list(self.connection.scalars(query))

    def all(self, kind: str | None = None, with_ended: bool = False) -> Iterator[StoredItem]:
        """Oldest first. `kind` is the name of an item's class."""
        query = select(items).where(true() if kind is None else items.c.type == kind)
        query = query.where(true() if with_ended else items.c.ended_at.is_(None)).order_by(items.c.id).limit(5000)
        last = 0
        while rows := self.connection.execute(query.where(items.c.id > last)).all():
            yield from (StoredItem(*row) for row in rows)
            last = rows[-1].id
