"""robots.txt: each origin's rules, and when they must be fetched again."""

import codecs
import re
from collections import OrderedDict
from dataclasses import dataclass
from typing import Self

from protego import Protego

from focused.records.entry import Entry, Kind
from focused.records.outcome import Result
from focused.records.urls import fingerprint, host_of

MAX_AGE = 24 * 3600.0
MAX_BYTES = 500 * 1024
MAX_REDIRECTS = 5
# "User-agent: focused/1.0" names focused: RFC 9309 lets a name have only letters, "_" and "-".
_AGENT_LINE = re.compile(r"(user-agent[ \t]*:[ \t]*[a-z_-]+)[/ ][^\r\n]*", re.IGNORECASE)
_ORIGINS_IN_MEMORY = 20_000


@dataclass(frozen=True, slots=True)
class Rules:
    expires_at: float
    parser: Protego | None = None
    trouble: str | None = None  # why robots.txt could not be had; until it can, nothing is fetched
    result: Result = Result.RETRY  # what the trouble means for the origin's requests
    failures: int = 0

    @classmethod
    def parse(cls, body: bytes, fetched_at: float) -> Self:
        if len(body) > MAX_BYTES:  # half a rule would mean something else
            body = body[: max(body.rfind(b"\n", 0, MAX_BYTES), body.rfind(b"\r", 0, MAX_BYTES), 0)]
        text = body.lstrip(codecs.BOM_UTF8).decode("utf-8", "replace")
        return cls(fetched_at + MAX_AGE, Protego.parse(_AGENT_LINE.sub(r"\1", text)))

    def sitemaps(self) -> list[str]:
        return list(self.parser.sitemaps) if self.parser else []

    def allows(self, url: str, agent: str) -> bool:
        return self.parser is not None and self.parser.can_fetch(url, agent)

    def crawl_delay(self, agent: str) -> float:
        return (self.parser.crawl_delay(agent) if self.parser else None) or 0.0


class Robots:
    """The rules in use. Those that fall out of memory come back from the store."""

    def __init__(self) -> None:
        self._rules: OrderedDict[str, Rules] = OrderedDict()
        self.pending: set[str] = set()

    def get(self, origin: str) -> Rules | None:
        return self._rules.get(origin)

    def are_fresh(self, origin: str, now: float) -> bool:
        rules = self._rules.get(origin)
        if rules is None or rules.expires_at <= now:
            return False
        self._rules.move_to_end(origin)
        return True

    def request(self, origin: str) -> Entry:
        """An entry for the origin's robots.txt. Its `request` names the origin, wherever redirects lead."""
        self.pending.add(origin)
        url = f"{origin}/robots.txt"
        return Entry(fingerprint(url, Kind.ROBOTS), url, host_of(url), Kind.ROBOTS, request=origin)

    def learn(self, origin: str, rules: Rules) -> None:
        self.pending.discard(origin)
        self._rules[origin] = rules
        self._rules.move_to_end(origin)
        if len(self._rules) > _ORIGINS_IN_MEMORY:
            self._rules.popitem(last=False)
