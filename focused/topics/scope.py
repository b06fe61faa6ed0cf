"""Which URLs a topic may fetch."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from focused.records.feature import Reach
from focused.records.reason import Reason
from focused.records.reasons import BLOCKED_DOMAIN, BLOCKED_URL, OUTSIDE_DOMAINS, OUTSIDE_URLS, TOO_DEEP
from focused.records.urls import origin_of
from focused.topics.topic import Topic

OUT_OF_SCOPE = (BLOCKED_DOMAIN, BLOCKED_URL, TOO_DEEP, OUTSIDE_DOMAINS, OUTSIDE_URLS)


class Scope:
    def __init__(self, topic: Topic, blocked_by_others: Iterable[str] = (), revision: int | None = None) -> None:
        self.revision = revision  # of the store's blocks
        self._allowed_domains = frozenset(topic.allowed_domains)
        blocks = [each.partition("/") for each in (*topic.blocked_domains, *blocked_by_others)]
        self._blocked_domains = frozenset(name for name, _, path in blocks if not path)
        self._blocked_paths = [(name, f"/{path.removesuffix('/')}") for name, _, path in blocks if path]
        self._is_allowed = url_matcher(topic.allowed_urls) if topic.allowed_urls else None
        self._is_blocked = url_matcher(topic.blocked_urls) if topic.blocked_urls else None
        self._max_depth = topic.max_depth

    def block(self, url: str) -> Reason | None:
        """Why the URL is never fetched, even as a seed or after a redirect."""
        if self._blocked_domains and self._blocked_domains & _domains(origin_of(url)):
            return BLOCKED_DOMAIN
        if self._is_blocked and self._is_blocked(url):
            return BLOCKED_URL
        return BLOCKED_URL if any(_is_under(url, *block) for block in self._blocked_paths) else None

    def refusal(self, url: str, depth: int, reach: Reach = Reach.SCOPE) -> Reason | None:
        """Why a request for the URL is out of scope."""
        if reach is Reach.SCOPE and self._max_depth is not None and depth > self._max_depth:
            return TOO_DEEP
        is_confined = self._allowed_domains and reach in (Reach.SCOPE, Reach.DOMAINS)
        if is_confined and not self._allowed_domains & _domains(origin_of(url)):
            return OUTSIDE_DOMAINS
        if reach is Reach.SCOPE and self._is_allowed and not self._is_allowed(url):
            return OUTSIDE_URLS
        return None if reach is Reach.GIVEN else self.block(url)


def _is_under(url: str, domain: str, path: str) -> bool:
    """/ads covers /ads/1 and /ads?page=2, but not /adsense."""
    rest = url[len(origin := origin_of(url)) :]
    return domain in _domains(origin) and rest.startswith(path) and rest[len(path) : len(path) + 1] in "/?&"


def covers(domain: str, other: str) -> bool:
    return domain in _domains(f"http://{other}")


def url_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A pattern may be written for the URL as it is sent, or as a browser shows it."""
    compiled = [re.compile(normalize("NFC", pattern)) for pattern in patterns]

    def matches(url: str) -> bool:
        readable = normalize("NFC", unquote(url))
        return any(pattern.search(url) or pattern.search(readable) for pattern in compiled)

    return matches


@lru_cache(maxsize=1 << 14)
def _domains(origin: str) -> frozenset[str]:
    """Every name that covers the origin: itself with its port, and its parent domains."""
    parts = urlsplit(origin)
    labels = (parts.hostname or "").rstrip(".").split(".")
    return frozenset([parts.netloc, *(".".join(labels[start:]) for start in range(len(labels)))])
