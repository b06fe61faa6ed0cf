"""What format 1 kept of the user's accounts."""

import json
from base64 import b64decode

from sqlalchemy import Connection, select, update

from focused.records.credentials import SECRETS, note_of, take_secrets
from focused.records.urls import origin_of
from focused.store.private_sites import PrivateSiteQueries
from focused.store.schema import queue

_BATCH = 5000


def keep_accounts_private(connection: Connection) -> None:
    for site in _take_out_credentials(connection):
        PrivateSiteQueries(connection).save_site(site, is_scanned=False)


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
