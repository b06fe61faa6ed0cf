"""What workers have for each other's hosts. Anyone appends to it, and a host's owner takes that host's rows."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, insert, true

from focused.store.schema import inbox
from focused.store.sql import Queries
from focused.store.workers import owned_by


class LetterKind(StrEnum):
    LINKS = "links"
    REDIRECT = "redirect"
    NEWS = "news"  # the host's queue was changed in the store


class Letter(NamedTuple):
    host: str
    kind: str
    topic: str = ""
    data: bytes = b""


_POST = insert(inbox).inline()
_TAKE = delete(inbox).returning(inbox)
_TAKE_OWN = _TAKE.where(owned_by(inbox.c.host, bindparam("owner")))


class InboxQueries(Queries):
    def post(self, letters: Sequence[Letter]) -> None:
        if letters:
            self.connection.execute(_POST, [letter._asdict() for letter in letters])

    def take_own(self, worker: int) -> list[Letter]:
        return [Letter(*row[1:]) for row in sorted(self.connection.execute(_TAKE_OWN, {"owner": worker}), key=tuple)]

    def take_requests(self, topic: str | None = None) -> list[Letter]:
        """For every host, by one who writes alone."""
        is_wanted: ColumnElement[bool] = true() if topic is None else inbox.c.topic == topic
        rows = self.connection.execute(_TAKE.where(inbox.c.kind != LetterKind.NEWS, is_wanted))
        return [Letter(*row[1:]) for row in sorted(rows, key=tuple)]
