"""A store's links as rows."""

from collections.abc import Iterator

from focused.export.rows import Row, judged_pages
from focused.records.entry import State
from focused.records.reason import Reason
from focused.records.reasons import SOFT_404, status_of
from focused.store import Database
from focused.store.links import LinkQueries

LINK_FIELDS: dict[str, type] = {"url": str, "anchor": str, "page": str, "problem": str}
_TURNED_AWAY = (401, 403, 407, 429, 451)  # a visitor may well get in


def link_rows(db: Database, topic: str | None = None, only_broken: bool = False) -> Iterator[Row]:
    """A row for each link on each page; with a topic, on its relevant pages."""
    queries, dead = LinkQueries(db.connection), _dead(db)
    keys = db.verdicts.best(db.topics.names(topic), relevant_only=topic is not None)
    if only_broken:
        holders = set(queries.pages_linking_to(dead))
        keys = [key for key in keys if key in holders]
    for judged in judged_pages(db, (), keys):
        for link in judged.page.links:
            if link.key in dead or not only_broken:
                yield {"url": link.url, "anchor": link.anchor, "page": judged.stored.url, "problem": dead.get(link.key)}


def _is_the_links_fault(reason: Reason | None) -> bool:
    return not (reason and (reason.cause.meaning.is_ours or status_of(reason.cause) in _TURNED_AWAY))


def _dead(db: Database) -> dict[int, str]:
    """What is wrong with each URL that was tried and leads to no page."""
    queries = LinkQueries(db.connection)
    failed = [entry for entry in queries.in_state(State.FAILED) if _is_the_links_fault(entry.reason)]
    failed += [entry for entry in queries.in_state(State.SKIPPED) if entry.reason == SOFT_404]
    dead = dict.fromkeys(queries.gone(), "gone") | {entry.key: str(entry.reason or "failed") for entry in failed}
    redirects = {entry.key: entry.redirect_to for entry in queries.in_state(State.REDIRECTED)}
    dead = {key: why for key, why in dead.items() if key not in redirects}  # a page that has moved counts as gone
    while more := {key: dead[to] for key, to in redirects.items() if key not in dead and to is not None and to in dead}:
        dead |= more
    return dead
