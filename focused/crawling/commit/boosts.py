"""What puts a link before or behind its score: a tier and a bonus."""

from focused.records.evidence import EvidenceRow
from focused.records.priority import UNEARNED

Boost = tuple[int, float]
NO_BOOST, COPYS_LINK = (0, 0.0), (0, UNEARNED)


def merged_boost(old: EvidenceRow | None, new: Boost) -> Boost:
    if old and new == COPYS_LINK:
        return (old.tier, old.bonus) if old.waiting else NO_BOOST
    if old is None or not old.waiting or (not old.tier and old.bonus in (0, UNEARNED)):
        return new
    return (old.tier, old.bonus) if new == NO_BOOST else max((old.tier, old.bonus), new)
