"""Freeing space in a store, in steps so small that they fit on a full disk."""

from collections.abc import Iterable, Iterator

from focused.records.feature import parts
from focused.store.database import Store
from focused.store.prunable import PrunableQueries

# A step rewrites at most this much, unless one row is larger.
_BYTES_A_STEP, _ROWS_A_STEP = 2**17, 24


def prune_store(store: Store) -> tuple[int, int]:
    """Return how many bodies and files of off-topic pages, and how many old versions, were emptied."""
    bodies = versions = 0
    store.empty_log()
    with store.read() as db:
        prunable = db.of(PrunableQueries).prunable()
    for sequences in _steps(prunable):
        with store.freeing() as db:
            emptied = db.of(PrunableQueries).prune(sequences)
        bodies, versions = bodies + emptied[0], versions + emptied[1]
    store.compact()
    with store.freeing() as db:
        bodies += sum(prune(db) for prune in parts("prune"))
    store.compact()
    return bodies, versions


def _steps(sized: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    step: list[int] = []
    total = 0
    for sequence, size in sized:
        step.append(sequence)
        total += size
        if total >= _BYTES_A_STEP or len(step) == _ROWS_A_STEP:
            yield step
            step, total = [], 0
    if step:
        yield step
