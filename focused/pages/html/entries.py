"""The entries of a list. Links that stand alike are peers, and each has the largest box that holds no peer."""

from typing import Any

from focused.records.document import Block, Box


def find_entries(
    anchors: list[list[Any]], words: list[str], blocks: list[Block], boxes: list[Box]
) -> tuple[dict[int, int], set[int]]:
    """Each anchor's entry, by their indexes, and the anchors that lead theirs."""
    peers: dict[int, list[int]] = {}
    for place, anchor in enumerate(anchors):
        if words[place] and anchor[4] < len(blocks):
            peers.setdefault(boxes[anchor[3]].signature, []).append(place)
    claims: dict[int, tuple[bool, int, int]] = {}  # by box: the best of the links that it may be the entry of
    for group in peers.values():
        holders = {anchors[place][3]: place for place in sorted(group, key=lambda place: len(words[place]))}
        for entry, place in _apart(holders, boxes).items():
            claim = blocks[anchors[place][4]].kind == "heading", len(words[place]), place
            claims[entry] = max(claim, claims.get(entry, claim))
    # A year of an archive, or a column of a portal, may have a link of its own. It is no entry, but a list of them.
    inner: dict[int, list[int]] = {}
    nearest = _owners(boxes, claims, outermost=False)
    for entry, claim in claims.items():
        inner.setdefault(nearest[boxes[entry].parent], []).append(claim[1])
    for entry, lengths in inner.items():
        if entry >= 0 and sum(length > claims[entry][1] for length in lengths) > 1:
            box = boxes[entry]
            if 3 * sum(lengths) > sum(len(block.text) for block in blocks[box.start : box.end]):
                del claims[entry]
    owners = _owners(boxes, claims, outermost=True)
    entries = {place: owners[anchor[3]] for place, anchor in enumerate(anchors) if owners[anchor[3]] >= 0}
    return entries, {claim[2] for entry, claim in claims.items() if owners[entry] == entry}


def _apart(holders: dict[int, int], boxes: list[Box]) -> dict[int, int]:
    """Peers are equally deep, so they climb in step. Each stops below the box in which it would meet another."""
    found: dict[int, int] = {}
    while len(holders) > 1:
        above: dict[int, list[int]] = {}
        for box in holders:
            above.setdefault(boxes[box].parent, []).append(box)
        found |= {box: holders[box] for met in above.values() if len(met) > 1 for box in met if holders[box] >= 0}
        holders = {parent: holders[met[0]] if len(met) == 1 else -1 for parent, met in above.items()}
    return found


def _owners(boxes: list[Box], claims: dict[int, Any], outermost: bool) -> list[int]:
    """For each box, the claimed box that it is or lies in; -1 if there is none."""
    owners = [-1] * len(boxes)
    for place, box in enumerate(boxes):
        above = owners[box.parent]
        owners[place] = place if place in claims and (above < 0 or not outermost) else above
    return owners
