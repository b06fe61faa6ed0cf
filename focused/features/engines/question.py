"""One request to an engine, as the queue keeps it."""

import json
from typing import Any, NamedTuple, Self
from urllib.parse import quote_plus

from focused.features.engines import QUERY
from focused.records.entry import Entry
from focused.records.urls import fingerprint, host_of


def url_of(engine: str) -> str:
    """From NAME=URL."""
    return engine.partition("=")[2]


class Question(NamedTuple):
    topic: str
    engine: str  # NAME=URL
    query: str
    page: int = 1
    cursor: Any = None

    @classmethod
    def of(cls, entry: Entry) -> Self:
        assert entry.request, "a query's entry holds its question"
        return cls(**json.loads(entry.request))

    def entry(self) -> Entry:
        """Its URL is for people to read, as in `focused why`. The engine words the real one, which may hold a key."""
        url, request = url_of(self.engine), json.dumps(self._asdict())
        key = fingerprint(url, QUERY, request.encode())
        return Entry(key, f"{url}#{quote_plus(self.query)}", host_of(url), QUERY, request=request)
