"""The versions and bodies that `prune` empties."""

from collections.abc import Sequence

from sqlalchemy import func, select, update

from focused.store.pages import IS_LATEST, IS_LISTED
from focused.store.schema import pages, topics, verdicts, versions
from focused.store.sql import Queries

_IS_OLD = versions.c.page.is_not(None) & ~IS_LATEST
# With every topic named, the verdicts are found by their key.
_IS_WANTED = select(verdicts.c.key).where(
    verdicts.c.topic.in_(select(topics.c.name)), verdicts.c.key == versions.c.key, verdicts.c.relevant
)
_IS_OFF_TOPIC = versions.c.body.is_not(None) & ~_IS_WANTED.exists()


class PrunableQueries(Queries):
    def prunable(self) -> list[tuple[int, int]]:
        """The versions that `prune` would empty, each with the size of what must be written again."""
        query = select(versions.c.sequence, func.coalesce(func.length(versions.c.page), 0))
        rows = self.connection.execute(query.where(_IS_OLD | _IS_OFF_TOPIC).order_by(versions.c.sequence))
        return [(row[0], row[1]) for row in rows]

    def prune(self, sequences: Sequence[int]) -> tuple[int, int]:
        """Return how many bodies of off-topic pages, and how many old versions, were emptied among these."""
        among = update(versions).where(versions.c.sequence.in_(sequences))
        emptied = self.connection.execute(among.where(_IS_OLD).values(page=None, body=None)).rowcount
        return self.connection.execute(among.where(_IS_OFF_TOPIC).values(body=None)).rowcount, emptied

    def pruned_but_relevant(self) -> set[int]:
        is_latest = select(pages.c.key).where(pages.c.key == versions.c.key, pages.c.sequence == versions.c.sequence)
        query = select(versions.c.key).where(versions.c.body.is_(None), versions.c.page.is_not(None))
        return set(self.connection.scalars(query.where(_IS_WANTED.exists(), is_latest.where(IS_LISTED).exists())))
