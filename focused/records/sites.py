"""The sites on which the user has an account: an origin, which may have "*." before its name."""

from collections.abc import Iterable

from focused.records.urls import origin_of


def covers(site: str, url: str) -> bool:
    """A site at http also serves https at the usual port, and one at https never serves http."""
    (scheme, _, authority), (its_scheme, _, its) = site.partition("://"), origin_of(url).partition("://")
    if its_scheme != scheme and (scheme, its_scheme) != ("http", "https"):
        return False
    return its == authority or (authority.startswith("*.") and f".{its}".endswith(authority[1:]))


def sites_of(url: str, sites: Iterable[str]) -> set[str]:
    return {site for site in sites if covers(site, url)}
