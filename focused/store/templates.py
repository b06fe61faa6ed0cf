"""Each site's template, and which of its pages a change to it would touch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, func, select, text, update

from focused.store.schema import template_pages, templates
from focused.store.sql import KEYS, Queries, upsert

_BATCH = 2000
_SITES = select(templates).where(templates.c.host.in_(bindparam("hosts", expanding=True)))
_UNNUMBERED = -1
_NUMBER = text(f"""
    UPDATE template_pages SET revision = (SELECT greatest(max(revision), 0) + 1 FROM template_pages)
    WHERE revision = {_UNNUMBERED}""")
_SAME_REVISION = "teaches = excluded.teaches, rules = excluded.rules"


@dataclass(slots=True)
class Site:
    host: str
    learned_on: int = 0  # how many pages could teach when the template was learned
    fresh: int = 0  # how many have come or changed since
    rules: bytes = b""


class TemplateQueries(Queries):
    def sites(self, hosts: set[str]) -> dict[str, Site]:
        stored = {row.host: Site(*row) for row in self.connection.execute(_SITES, {"hosts": list(hosts)})}
        return {host: stored.get(host) or Site(host) for host in hosts}

    def with_fresh_pages(self, least: int) -> list[Site]:
        return [Site(*row) for row in self.connection.execute(select(templates).where(templates.c.fresh >= least))]

    def save(self, sites: Iterable[Site]) -> None:
        upsert(self.connection, templates, [(each.host, each.learned_on, each.fresh, each.rules) for each in sites])

    def save_pages(self, rows: Sequence[tuple[str, int, bool, bytes]]) -> None:
        """Host, key, whether the page can teach, and the rules that would change it."""
        upsert(self.connection, template_pages, [(*row, None) for row in rows], _SAME_REVISION)

    def teachers(self, host: str, most: int) -> tuple[int, list[int]]:
        """How many there are, and a uniform sample: keys are hashes."""
        are_teachers = (template_pages.c.host == host) & template_pages.c.teaches
        sample = select(template_pages.c.key).where(are_teachers).order_by(template_pages.c.key).limit(most)
        count = self.connection.execute(select(func.count()).where(are_teachers)).scalar_one()
        return count, list(self.connection.scalars(sample))

    def pages_of(self, host: str) -> Iterator[tuple[int, bytes]]:
        """Each page's key, and the rules that would change it."""
        query = select(template_pages.c.key, template_pages.c.rules).where(template_pages.c.host == host)
        query = rest = query.order_by(template_pages.c.key).limit(_BATCH)
        while rows := self.connection.execute(rest).all():
            yield from ((row[0], row[1]) for row in rows)
            rest = query.where(template_pages.c.key > rows[-1][0])

    def last_revision(self) -> int:
        revision = template_pages.c.revision
        return self.connection.scalar(select(func.max(revision)).where(revision.is_not(None))) or 0

    def mark_revised(self, host: str, keys: Iterable[int]) -> None:
        """Their content is another now, and the change sequence does not show it."""
        statement = update(template_pages).where(template_pages.c.host == host, template_pages.c.key.in_(KEYS))
        is_beside = self.connection.get_execution_options().get("beside")
        self._update_keys(statement.values(revision=_UNNUMBERED if is_beside else self.last_revision() + 1), keys)

    def number_revisions(self) -> None:
        """Last in a step beside others, while it holds the run's row: the numbers then follow the commits."""
        self.connection.execute(_NUMBER)

    def revised_since(self, revision: int) -> list[int]:
        return list(self.connection.scalars(select(template_pages.c.key).where(template_pages.c.revision > revision)))

    def forget(self) -> None:
        for table in (templates, template_pages):
            self.connection.execute(delete(table))
