"""robots.txt: each origin's rules, and when they must be fetched again."""

import codecs
import re
from collections import OrderedDict
from dataclasses import dataclass
from math import inf
from typing import Self

from protego import Protego

from focused.records.entry import Entry, Kind
from focused.records.outcome import Result
from focused.records.reason import Reason
from focused.records.urls import fingerprint, host_of

MAX_AGE = 24 * 3600.0
MAX_BYTES = 500 * 1024
MAX_REDIRECTS = 5
_NAME = r"[\w-]+(?:\.[\w-]+)*"
# "User-agent: focused/1.0" names focused. Protego takes "focus" for it too, unless each name is given an end.
_AGENT_LINE = re.compile(rf"\A\s*user[- ]?agent(?:\s*:\s*|\s+)\**({_NAME}).*", re.IGNORECASE)
_OUR_NAME = "focused"
_ORIGINS_IN_MEMORY = 20_000


def product_token(user_agent: str) -> str:
    """The name that robots.txt is read for: the first word, unless that is a browser's."""
    names = re.findall(_NAME, user_agent.lower())
    if names and names[0] != "mozilla":
        return str(names[0])
    crawler = re.search(rf"compatible;\s*(?!msie)({_NAME})", user_agent.lower())
    return crawler[1] if crawler else _OUR_NAME


@dataclass(frozen=True, slots=True)
class Rules:
    expires_at: float
    parser: Protego | None = None
    failure: Reason | None = None  # why robots.txt could not be had; until it can, nothing is fetched
    result: Result = Result.RETRY  # what the trouble means for the origin's requests
    failures: int = 0

    @classmethod
    def parse(cls, body: bytes, fetched_at: float) -> Self:
        if len(body) > MAX_BYTES:  # half a rule would mean something else
            body = body[: max(body.rfind(b"\n", 0, MAX_BYTES), body.rfind(b"\r", 0, MAX_BYTES), 0)]
        text = body.lstrip(codecs.BOM_UTF8).decode("utf-8", "replace")
        lines = (_AGENT_LINE.sub(r"user-agent: \1/", line) for line in text.splitlines())
        return cls(fetched_at + MAX_AGE, Protego.parse("\n".join(lines)))

    def sitemaps(self) -> list[str]:
        return list(self.parser.sitemaps) if self.parser else []

    def allows(self, url: str, agent: str) -> bool:
        return self.parser is not None and self.parser.can_fetch(url, f"{agent}/")

    def crawl_delay(self, agent: str) -> float:
        return (self.parser.crawl_delay(f"{agent}/") if self.parser else None) or 0.0


_NO_RULES = Rules.parse(b"", inf)


class Robots:
    """The rules in use. Those that fall out of memory come back from the store."""

    def __init__(self) -> None:
        self._rules: OrderedDict[str, Rules] = OrderedDict()
        self._delays: dict[str, dict[str, tuple[float, float]]] = {}  # by host and origin: seconds, and until when
        self.pending: dict[str, Entry | None] = {}  # by origin: the entry that waits for its rules
        self.are_obeyed = True

    def get(self, origin: str) -> Rules | None:
        return self._rules.get(origin) if self.are_obeyed else _NO_RULES

    def are_fresh(self, origin: str, now: float) -> bool:
        if not self.are_obeyed:
            return True
        rules = self._rules.get(origin)
        if rules is None or rules.expires_at <= now:
            return False
        self._rules.move_to_end(origin)
        return True

    def request(self, origin: str, waiting: Entry | None = None) -> Entry:
        """An entry for the origin's robots.txt. Its `request` names the origin, wherever redirects lead."""
        self.pending[origin] = waiting
        url = f"{origin}/robots.txt"
        return Entry(fingerprint(url, Kind.ROBOTS), url, host_of(url), Kind.ROBOTS, request=origin)

    def learn(self, origin: str, rules: Rules) -> None:
        self.pending.pop(origin, None)
        self._rules[origin] = rules
        self._rules.move_to_end(origin)
        if len(self._rules) > _ORIGINS_IN_MEMORY:
            self._rules.popitem(last=False)

    def host_delay(self, origin: str, rules: Rules, agent: str) -> float:
        """With these new rules, the longest Crawl-delay among the origins of their host."""
        delays = self._delays.pop(host := host_of(origin), {})
        if not rules.failure:  # a file that cannot be had has not dropped its delay
            delays[origin] = rules.crawl_delay(agent), rules.expires_at
            fetched_at = rules.expires_at - MAX_AGE
            delays = {name: (delay, until) for name, (delay, until) in delays.items() if delay and until > fetched_at}
        if delays:
            self._delays[host] = delays
        return max((delay for delay, _ in delays.values()), default=0.0)
