"""Whether a request may enter a topic's queue. Whatever proposes one asks `admit`."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from focused.frontier.traps import Traps
from focused.records.feature import Reach
from focused.records.page import Page, Verdict
from focused.records.reason import Reason
from focused.records.reasons import NOT_A_PAGE, URL_TOO_LONG
from focused.store import Database
from focused.topics.scope import Scope

MAX_URL_LENGTH = 2048
_NOT_A_PAGE = re.compile(
    r"\.(?:3gp|7z|aac|aiff?|amr|apk|avi|avif|bin|bmp|bz2|css|deb|dmg|doc|dvi|eps|epub|exe|flac|flv|gif|gz|heic|ico"
    r"|iso|jar|jpe?g|js|m3u8|m4[av]|mkv|mov|mp[34]|mpe?g|msi|og[agv]|opus|png|ppt|ps|psd|rar|rmvb|rpm|svg|swf|tar"
    r"|tgz|tiff?|ttf|wav|web[mp]|whl|wm[av]|woff2?|xls|xz|zip)$",
    re.IGNORECASE,
)


class Referrer(NamedTuple):
    """Where a URL was found, which decides whether it leads deeper into a trap."""

    traps: Traps
    url: str
    is_stale: bool = False  # that page brought nothing new


def admit(
    scope: Scope, url: str, depth: int, reach: Reach = Reach.SCOPE, *referrers: Referrer, is_link: bool = False
) -> Reason | None:
    """None if it may enter, or else the reason. A plain link is not worth a request for what is surely no page."""
    if len(url) > MAX_URL_LENGTH and reach is not Reach.GIVEN:
        return URL_TOO_LONG
    if is_link and _NOT_A_PAGE.search(url.partition("?")[0][-6:]):
        return NOT_A_PAGE
    if reason := scope.refusal(url, depth, reach):
        return reason
    for traps, source, is_stale in referrers:
        if reason := traps.refusal(url, source, is_stale):
            return reason
    return None


class LinkHook:
    """What a feature knows about a page's links. It is asked in a crawl, and when stored pages are reviewed."""

    def link_refusals(self, page: Page, own: Collection[int]) -> Mapping[int, Reason]:
        """Reasons, by the keys of the links. `own` are those that the spider asked for itself."""
        return {}

    def link_bonuses(self, db: Database, topic: str, key: int, page: Page, verdict: Verdict) -> Mapping[int, float]:
        """By the keys of the links. A bonus of 1 puts a link ahead of any that a strategy scores from 0 to 1."""
        return {}
