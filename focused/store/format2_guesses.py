"""Steps to format 2 that undo what format 1 decided from a URL or a title alone."""

import re
from dataclasses import replace

import numpy as np
from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    MetaData,
    Table,
    Text,
    delete,
    insert,
    or_,
    select,
    type_coerce,
    update,
)

from focused.records.entry import Kind, State, policy_of
from focused.records.packing import pack_page, unpack_page
from focused.records.urls import fingerprint
from focused.store import schema
from focused.store.pages import PageQueries
from focused.store.schema import evidence, features, pages, passed_links, queue, topics, traps, versions

_KEY_COLUMNS = ("key", "parent", "redirect_to", "copy_of", "page", "awaited")
_WAS_DROPPED = re.compile(r"(?:utm_\w+|spm|session_?id)=", re.IGNORECASE)
_WAS_DROPPED_FROM_PATH = re.compile(r";sessionid=[^/?;]*", re.IGNORECASE)


def rekey_urls(connection: Connection) -> None:
    """A key now counts parameters such as `session_id`, which format 1 dropped from every URL."""
    may_differ = or_(*(queue.c.url.icontains(word, autoescape=True) for word in ("session", "utm_", "spm=")))
    moved = {}
    for key, url, kind in connection.execute(select(queue.c.key, queue.c.url, queue.c.kind).where(may_differ)).all():
        method = policy_of(kind).key_space
        if key == _old_key(url, method) != fingerprint(url, method):
            moved[key] = fingerprint(url, method)
    if not moved:
        return
    _rekey_links(connection, moved)
    pairs = Table("moved_keys", MetaData(), Column("old", schema.Int64, primary_key=True), Column("new", schema.Int64))
    pairs.create(connection)
    connection.execute(insert(pairs), [{"old": old, "new": new} for old, new in moved.items()])
    for table in schema.metadata.sorted_tables:
        for column in table.columns:
            if column.name in _KEY_COLUMNS and isinstance(column.type, BigInteger):
                new = select(pairs.c.new).where(pairs.c.old == column).scalar_subquery()
                connection.execute(update(table).where(column.in_(select(pairs.c.old))).values({column: new}))
    pairs.drop(connection)


def _old_key(url: str, method: str) -> int:
    path, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if not _WAS_DROPPED.match(pair))
    return fingerprint(f"{_WAS_DROPPED_FROM_PATH.sub('', path)}?{kept}", method)


def _rekey_links(connection: Connection, moved: dict[int, int]) -> None:
    queries, old_keys = PageQueries(connection), np.fromiter(moved, np.int64)
    for key in [key for key, targets in queries.graph() if np.isin(targets, old_keys).any()]:
        query = select(pages.c.number, pages.c.sequence, versions.c.page).where(pages.c.key == key)
        number, sequence, packed = connection.execute(query.where(versions.c.sequence == pages.c.sequence)).one()
        page = unpack_page(packed)
        links = [link._replace(key=fingerprint(link.url)) if link.key in moved else link for link in page.links]
        targets = np.array([link.key for link in links], "<i8").tobytes()
        packed = pack_page(replace(page, links=links))
        connection.execute(update(versions).where(versions.c.sequence == sequence).values(page=packed))
        connection.execute(update(features).where(features.c.number == number).values(targets=targets))


def reopen_guesses(connection: Connection) -> None:
    """Closed patterns and soft 404s get another chance. A real one costs a few requests to find again."""
    said, passed = type_coerce(queue.c.reason, Text), type_coerce(passed_links.c.reason, Text)  # still sentences
    was_guessed = said.contains("trap: ") | (said == "soft 404")
    skipped = (queue.c.state == State.SKIPPED) & (queue.c.kind == Kind.PAGE) & was_guessed
    connection.execute(
        update(evidence).where(evidence.c.key.in_(select(queue.c.key).where(skipped))).values(waiting=True)
    )
    # An earlier review may have dropped its evidence, and without any no topic would fetch it.
    has_evidence = select(evidence.c.key).where(evidence.c.topic.in_(select(topics.c.name)))
    has_evidence = has_evidence.where(evidence.c.key == queue.c.key)
    unclaimed = connection.scalar(select(queue.c.key).where(skipped, ~has_evidence.exists()).limit(1))
    connection.execute(update(queue).where(skipped).values(state=State.QUEUED, reason=None))
    connection.execute(delete(traps))
    refused = passed.startswith("trap: ") & ~passed.contains("forum")
    if connection.execute(delete(passed_links).where(refused)).rowcount or unclaimed is not None:
        connection.execute(update(topics).values(reviewed=None))  # a review queues the stored pages' links again
