"""The steps to format 2 that turn each stored text into blocks, and give its terms their new fields.

A store knows no HTML. These pages name no reading, so those that have a body are read again from it as soon as the
service or a crawl opens the store.
"""

import json

import numpy as np
from sqlalchemy import Connection, select, update

from focused.records.packing import pack_page, unpack_body
from focused.records.page import Link, Page
from focused.records.terms import Terms
from focused.store.readings import UNREAD, ReadingQueries
from focused.store.schema import features, versions

_BATCH = 200


def texts_to_blocks(connection: Connection) -> None:
    query = select(versions.c.sequence, versions.c.page).where(versions.c.page.is_not(None))
    query, last = query.order_by(versions.c.sequence).limit(_BATCH), 0
    while rows := connection.execute(query.where(versions.c.sequence > last)).all():
        for last, packed in rows:
            connection.execute(update(versions).where(versions.c.sequence == last).values(page=_converted(packed)))
    ReadingQueries(connection).set_reading(UNREAD)


def widen_terms(connection: Connection) -> None:
    """Format 1 had a count of words, their ids, three counts for each, and the embedding."""
    query, last = select(features.c.number, features.c.terms).order_by(features.c.number).limit(_BATCH), 0
    while rows := connection.execute(query.where(features.c.number > last)).all():
        for last, data in rows:
            size = int.from_bytes(data[:4], "little")
            counts = np.pad(np.frombuffer(data, "<u2", 3 * size, 4 + 4 * size).reshape(size, 3), [(0, 0), (0, 1)])
            meaning = np.frombuffer(data, "<f2", offset=4 + 10 * size).astype(np.float32)
            terms = Terms(np.frombuffer(data, "<u4", size, 4), counts, meaning)
            connection.execute(update(features).where(features.c.number == last).values(terms=terms.to_bytes()))


def _converted(packed: bytes) -> bytes:
    values = json.loads(unpack_body(packed))
    notes = {name: value for name in ("is_forum", "posts") if (value := values.pop(name, None)) is not None}
    values["links"] = [Link(*link) for link in values["links"]]
    values["notes"] = notes if notes.get("is_forum") else {}
    return pack_page(Page.of_text(**values, page_type="thread" if notes.get("posts") else "other"))
