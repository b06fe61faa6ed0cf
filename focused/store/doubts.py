"""Answers that were unlike the page that was expected."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import delete, func, select

from focused.store.schema import doubts
from focused.store.sql import KEYS, Queries, upsert

_BY_KEY = select(doubts).where(doubts.c.key.in_(KEYS))


class Doubt(NamedTuple):
    key: int
    answer: int  # a digest of what came, the same for every URL of a host that gave it
    since: float
    checks: int  # in a row, that were not believed


class DoubtQueries(Queries):
    def of(self, keys: Iterable[int]) -> dict[int, Doubt]:
        return {row[0]: Doubt(*row) for row in self._with_keys(_BY_KEY, keys)}

    def count_others(self, key: int, answer: int) -> int:
        query = select(func.count()).where(doubts.c.answer == answer, doubts.c.key != key)
        return self.connection.execute(query).scalar_one()

    def save(self, doubt: Doubt) -> None:
        upsert(self.connection, doubts, [doubt])

    def drop(self, keys: Iterable[int]) -> None:
        self._update_keys(delete(doubts).where(doubts.c.key.in_(KEYS)), keys)
