"""From format 1 to format 2."""

from sqlalchemy import Connection, delete, select, update

from focused.features.engines import QUERY
from focused.features.engines.reasons import WITHDRAWN
from focused.records.entry import State
from focused.store.private_sites import PrivateSiteQueries
from focused.store.schema import evidence, queue, states


def withdraw_private_queries(connection: Connection) -> None:
    """Those that wait, and their next pages, may hold words from members' pages."""
    if not PrivateSiteQueries(connection).sites():
        return
    waiting = (queue.c.kind == QUERY) & queue.c.state.in_([State.QUEUED, State.DEFERRED])
    connection.execute(
        update(evidence).where(evidence.c.key.in_(select(queue.c.key).where(waiting))).values(waiting=False)
    )
    connection.execute(update(queue).where(waiting).values(state=State.SKIPPED, reason=WITHDRAWN, due_at=None))
    connection.execute(delete(states).where(states.c.part == "engines"))
