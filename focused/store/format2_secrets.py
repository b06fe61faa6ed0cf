"""What format 1 kept of the user's accounts."""

import json
from base64 import b64decode

from sqlalchemy import Connection, delete, select, update

from focused.features.logins.tables import LoginQueries
from focused.records.credentials import SECRETS, note_of, take_secrets
from focused.records.entry import Kind, State
from focused.records.urls import origin_of
from focused.store.schema import evidence, queue, states, topics

_BATCH = 5000


def keep_accounts_private(connection: Connection) -> None:
    definitions = map(json.loads, connection.scalars(select(topics.c.definition)).all())
    sites = {login["site"] for topic in definitions for login in topic.get("logins", [])}
    sites |= _take_out_credentials(connection)
    for site in sites:
        LoginQueries(connection).save_site(site, is_scanned=False)
    if sites:
        _withdraw_queries(connection)


def _take_out_credentials(connection: Connection) -> set[str]:
    """Return the sites that they were for."""
    sites, query = set(), select(queue.c.key, queue.c.url, queue.c.request).where(queue.c.spider.is_not(None))
    query = rest = query.where(queue.c.request.is_not(None)).order_by(queue.c.key).limit(_BATCH)
    while rows := connection.execute(rest).all():
        for key, url, request in rows:
            fields = json.loads(request)
            body = b64decode(fields["body"]["value"]) if "body" in fields else b""
            if secrets := take_secrets(fields, body):
                fields[SECRETS] = note_of(secrets, key, origin_of(url))
                connection.execute(update(queue).where(queue.c.key == key).values(request=json.dumps(fields)))
                sites |= {origin_of(url)} if secrets.keys() & {"site", "body"} else set()
        rest = query.where(queue.c.key > rows[-1].key)
    return sites


def _withdraw_queries(connection: Connection) -> None:
    """Those that wait, and their next pages, may hold words from members' pages."""
    waiting = (queue.c.kind == Kind.QUERY) & queue.c.state.in_([State.QUEUED, State.DEFERRED])
    connection.execute(
        update(evidence).where(evidence.c.key.in_(select(queue.c.key).where(waiting))).values(waiting=False)
    )
    connection.execute(update(queue).where(waiting).values(state=State.SKIPPED, reason="query withdrawn", due_at=None))
    connection.execute(delete(states).where(states.c.part == "engines"))
