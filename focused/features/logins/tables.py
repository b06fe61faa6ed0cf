"""What the pages of a site with an account say of its URLs, and the requests that it turned away."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping

from sqlalchemy import Boolean, Connection, Integer, Table, delete, func, select

from focused.features.logins.reasons import EXPIRED, FAILED
from focused.records.entry import Entry, State
from focused.records.reason import Reason
from focused.records.sites import sites_of
from focused.store.private_sites import PrivateSiteQueries
from focused.store.queue import NOT_QUEUED
from focused.store.schema import key_column, metadata, queue, required, robots, topics
from focused.store.sql import KEYS, upsert

# What such a site's own links say of a URL: a actions.Sign.
login_links = Table("login_links", metadata, key_column(), required("sign", Integer))

# The requests from which the account was withheld.
login_strangers = Table("login_strangers", metadata, key_column(), required("withheld", Boolean))


class LoginQueries(PrivateSiteQueries):
    def signs(self, keys: Iterable[int]) -> dict[int, int]:
        query = select(login_links).where(login_links.c.key.in_(KEYS))
        return {row[0]: row[1] for row in self._with_keys(query, keys)}

    def raise_signs(self, signs: Mapping[int, int]) -> list[int]:
        """Return the keys whose sign rose."""
        known = self.signs(signs)
        higher = sorted((key, int(sign)) for key, sign in signs.items() if sign > known.get(key, -1))
        upsert(self.connection, login_links, higher)
        return [key for key, _ in higher]

    def strangers(self, keys: Iterable[int]) -> set[int]:
        """Those from which the account was withheld at their last turn."""
        query = select(login_strangers.c.key).where(login_strangers.c.key.in_(KEYS), login_strangers.c.withheld)
        return {row[0] for row in self._with_keys(query, keys)}

    def save_strangers(self, keys: Iterable[int], withheld: bool) -> None:
        upsert(self.connection, login_strangers, [(key, withheld) for key in sorted(keys)])

    def forget_empty_robots(self, sites: Iterable[str]) -> None:
        """An empty copy may stand for a file that was kept from us while the login was wrong or missing."""
        sites, empty = list(sites), self.connection.scalars(select(robots.c.origin).where(robots.c.body == b""))
        self.connection.execute(
            delete(robots).where(robots.c.origin.in_([each for each in empty if sites_of(each, sites)]))
        )

    def awaiting_login(self) -> dict[str, int]:
        """By host, new pages and revisits alike."""
        query = select(queue.c.host, func.count()).where(NOT_QUEUED, queue.c.reason.in_([EXPIRED, FAILED]))
        return {row[0]: row[1] for row in self.connection.execute(query.group_by(queue.c.host).order_by(queue.c.host))}

    def with_reason(self, hosts: Collection[str], reasons: Collection[Reason]) -> list[Entry]:
        """Those that failed, and the stored pages whose last revisit did."""
        query = select(queue).where(NOT_QUEUED, queue.c.state.in_([State.FAILED, State.DONE]))
        query = query.where(queue.c.host.in_(list(hosts)), queue.c.reason.in_(list(reasons)))
        return [Entry(*row) for row in self.connection.execute(query)]

    def redirected(self, hosts: Collection[str]) -> Iterator[tuple[Entry, str]]:
        """Each with the URL that it led to."""
        target = queue.alias("target")
        query = select(queue, target.c.url).join_from(queue, target, target.c.key == queue.c.redirect_to)
        query = query.where(NOT_QUEUED, queue.c.state == State.REDIRECTED, queue.c.host.in_(list(hosts)))
        for *fields, url in self.connection.execute(query):
            yield Entry(*fields), url


def note_private_sites(connection: Connection) -> None:
    for definition in map(json.loads, connection.scalars(select(topics.c.definition)).all()):
        for login in definition.get("logins", []):
            PrivateSiteQueries(connection).save_site(login["site"], is_scanned=False)
