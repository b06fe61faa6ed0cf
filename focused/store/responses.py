"""Responses that are no version of a page: redirects, and what a server sent for a page that was then rendered."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import delete, select

from focused.records.headers import HeaderLine
from focused.records.packing import pack_body, unpack_body
from focused.records.page import Download
from focused.store.schema import queue, responses, verdicts
from focused.store.sql import KEYS, Queries, upsert

_SECRET_HEADERS = {b"set-cookie", b"set-cookie2"}
_BY_KEY = select(responses).where(responses.c.key.in_(KEYS))
_TARGETS = (
    select(responses.c.key, queue.c.redirect_to)
    .join_from(responses, queue, responses.c.key == queue.c.key)
    .where(queue.c.redirect_to.is_not(None))
)


def pack_headers(download: Download) -> str:
    """A list of pairs in Latin-1, which carries any byte."""
    lines = (line for line in download.header_lines if line[0].lower() not in _SECRET_HEADERS)
    return json.dumps([(name.decode("latin-1"), value.decode("latin-1")) for name, value in lines])


def unpack_headers(stored: str) -> list[HeaderLine]:
    pairs = json.loads(stored, object_pairs_hook=list)  # format 1 wrote an object
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in pairs]


class StoredResponse(NamedTuple):
    download: Download
    fetched_at: float
    has_body: bool


class ResponseQueries(Queries):
    def save(self, by_key: Mapping[int, Download], now: float, without_body: Collection[int] = ()) -> None:
        rows = [
            (key, each.url, now, each.status, pack_headers(each), None if key in without_body else pack_body(each.body))
            for key, each in sorted(by_key.items())
        ]
        upsert(self.connection, responses, rows)

    def forget(self, keys: Collection[int]) -> None:
        if stale := [row.key for row in self._with_keys(_BY_KEY, keys)]:
            self.connection.execute(delete(responses).where(responses.c.key.in_(stale)))

    def get_many(self, keys: Iterable[int]) -> dict[int, StoredResponse]:
        return {
            key: StoredResponse(
                Download.from_lines(url, status, unpack_headers(headers), b"" if body is None else unpack_body(body)),
                fetched_at,
                body is not None,
            )
            for key, url, fetched_at, status, headers, body in self._with_keys(_BY_KEY, keys)
        }

    def redirects_by_target(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for key, target in self.connection.execute(_TARGETS):
            found.setdefault(target, []).append(key)
        return found

    def prune(self) -> None:
        """Drop the bodies of off-topic pages."""
        judged = select(verdicts.c.key)
        is_off_topic = responses.c.key.in_(judged) & responses.c.key.not_in(judged.where(verdicts.c.relevant))
        self.connection.execute(responses.update().where(is_off_topic).values(body=None))
