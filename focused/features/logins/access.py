"""Whether a request goes with the user's account, without it, or not at all.

As under a browser's SameSite=Strict, the account goes only where the user or the site itself pointed. As with a link
prefetcher, it never goes to what looks like an action. It is decided at the fetch, so it holds for any old queue too.
"""

import json
from collections.abc import Iterable
from typing import NamedTuple

from focused.crawling.topic_state import TopicState
from focused.features.logins.actions import Sign, sign_of_url
from focused.features.logins.reasons import ACTION, FOREIGN, MAY_ACT
from focused.features.logins.tables import LoginQueries
from focused.records.entry import Entry, Kind
from focused.records.reason import Reason
from focused.records.sites import sites_of
from focused.records.urls import fingerprint, origin_of
from focused.store import Database

WITHHELD = "account withheld"  # among an outcome's flags


class Access(NamedTuple):
    is_fetched: bool
    reason: Reason | None = None  # why the account is withheld


SIGNED = Access(True)
BY_SIGN = {
    Sign.FOREIGN: Access(True, FOREIGN),
    Sign.OTHER_METHOD: Access(False, ACTION),
    Sign.DOUBTED: Access(True, MAY_ACT),
    Sign.READS: SIGNED,
    Sign.MAY_ACT: Access(True, MAY_ACT),
    Sign.ACTS: Access(False, ACTION),
}


def given_keys(topics: Iterable[TopicState]) -> set[int]:
    return {fingerprint(url) for topic in topics for url in topic.definition.seeds}


def access_to(db: Database, entry: Entry, sites: set[str], given: set[int]) -> Access:
    """`sites` are those that the entry is on, and `given` the seeds."""
    if entry.kind == Kind.ROBOTS:  # any site's robots.txt may redirect here
        is_file = entry.url == f"{origin_of(entry.url)}/robots.txt"
        return SIGNED if is_file else BY_SIGN[Sign.ACTS if sign_of_url(entry.url) is Sign.ACTS else Sign.FOREIGN]
    stored = LoginQueries(db.connection).signs([entry.key]).get(entry.key)
    is_direct = not entry.redirects and stored != Sign.FOREIGN
    is_start = is_direct and not entry.depth and stored in (None, Sign.READS)
    if entry.policy.is_named_by_user or entry.key in given or is_start:
        return SIGNED
    if is_direct and entry.spider and _is_spiders_own(db, entry):
        is_get = "method" not in json.loads(entry.request or "{}")
        return BY_SIGN[Sign.ACTS] if is_get and sign_of_url(entry.url, with_tokens=False) is Sign.ACTS else SIGNED
    if (by_url := sign_of_url(entry.url, with_tokens=not entry.policy.is_managed)) is Sign.ACTS:
        return BY_SIGN[by_url]
    if entry.url == f"{origin_of(entry.url)}/":
        return SIGNED
    if stored is None:  # a page names its feeds, media and forms by other means than links
        parent = None if entry.parent is None else db.queue.entry(entry.parent)
        is_own = is_direct and parent and sites_of(parent.url, sites) and speaks_for_site(db, parent)
        stored = Sign.READS if is_own else Sign.FOREIGN
    return BY_SIGN[Sign(stored) if stored != Sign.READS else by_url]


def speaks_for_site(db: Database, page: Entry) -> bool:
    """Another site can put links into a page through its query, as with /leave?to=URL."""
    return "?" not in page.url or not LoginQueries(db.connection).strangers([page.key])


def _is_spiders_own(db: Database, entry: Entry) -> bool:
    """The spider worded it, and did not take it from a link."""
    parent = None if entry.parent is None else db.pages.get(entry.parent)
    return parent is None or all(link.key != entry.key for link in parent.page().links)
