"""What ranking needs to know about pages, without unpacking them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import and_, select

from focused.records.terms import Ints
from focused.store.schema import features, pages, verdicts
from focused.store.sql import KEYS, Queries

_TARGETS = (
    select(pages.c.key, features.c.targets)
    .join_from(pages, features, pages.c.number == features.c.number)
    .where(pages.c.key.in_(KEYS))
)


class Standing(NamedTuple):
    title: str
    copy_of: int | None
    score: float  # the highest with any of the topics
    relevant: bool


class StandingQueries(Queries):
    def of(self, keys: Iterable[int], topics: Sequence[str]) -> dict[int, Standing]:
        """Pages that are gone, or ask not to be indexed, are left out."""
        judged = pages.outerjoin(verdicts, and_(verdicts.c.topic.in_(topics), verdicts.c.key == pages.c.key))
        query = select(pages.c.key, pages.c.title, pages.c.copy_of, verdicts.c.score, verdicts.c.relevant)
        query = query.select_from(judged).where(pages.c.key.in_(KEYS), ~pages.c.gone, ~pages.c.noindex)
        found: dict[int, Standing] = {}
        for key, title, copy_of, score, relevant in self._with_keys(query, keys):
            best = found.get(key) or Standing(title, copy_of, 0.0, False)
            found[key] = Standing(title, copy_of, max(best.score, score or 0.0), best.relevant or bool(relevant))
        return found

    def targets(self, keys: Iterable[int]) -> dict[int, Ints]:
        """The keys that each page links to."""
        return {row[0]: np.frombuffer(row[1], "<i8") for row in self._with_keys(_TARGETS, keys)}
