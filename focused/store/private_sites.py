"""The sites that were ever read with an account. Their words are not sent out, and their exports are private."""

from collections.abc import Iterable

from sqlalchemy import select

from focused.records.sites import sites_of
from focused.store.queue import QueueQueries
from focused.store.schema import private_sites
from focused.store.sql import Queries, upsert


class PrivateSiteQueries(Queries):
    def sites(self) -> dict[str, bool]:
        """Each with whether its stored pages have been looked through."""
        return {row[0]: row[1] for row in self.connection.execute(select(private_sites))}

    def save_site(self, site: str, is_scanned: bool) -> None:
        upsert(self.connection, private_sites, [(site, is_scanned)])

    def public(self, keys: Iterable[int], shown_to: str | None = None) -> list[int]:
        """The pages whose words may be sent out, in order. A members' page may be quoted only to its own site."""
        keys, sites = list(keys), set(self.sites())
        if not (private := sites - (sites_of(shown_to, sites) if shown_to else set())):
            return keys
        entries = QueueQueries(self.connection).entries(keys)
        return [key for key in keys if key in entries and not sites_of(entries[key].url, private)]
