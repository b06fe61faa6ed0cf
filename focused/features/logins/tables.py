"""The sites that were ever read with an account, and what their own pages say of their URLs."""

from collections.abc import Iterable, Mapping

from sqlalchemy import select

from focused.records.sites import sites_of
from focused.store.queue import QueueQueries
from focused.store.schema import login_links, login_sites, login_strangers
from focused.store.sql import KEYS, Queries, upsert


class LoginQueries(Queries):
    def sites(self) -> dict[str, bool]:
        """Each with whether its stored pages have been looked through."""
        return {row[0]: row[1] for row in self.connection.execute(select(login_sites))}

    def save_site(self, site: str, is_scanned: bool) -> None:
        upsert(self.connection, login_sites, [(site, is_scanned)])

    def public(self, keys: Iterable[int], shown_to: str | None = None) -> list[int]:
        """The pages whose words may be sent out, in order. A members' page may be quoted only to its own site."""
        keys, sites = list(keys), set(self.sites())
        if not (private := sites - (sites_of(shown_to, sites) if shown_to else set())):
            return keys
        entries = QueueQueries(self.connection).entries(keys)
        return [key for key in keys if key in entries and not sites_of(entries[key].url, private)]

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
