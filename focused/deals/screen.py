"""Finds prices that cannot all be right.

A log price should be its product's value plus its shop's level, give or take a tolerance. With a potential for each
product, and minus the level for each shop, an offer is two difference constraints:

    product - shop <= log price + tolerance        shop - product <= tolerance - log price

They can all be met exactly when their graph has no negative cycle. A currency is only a part of a shop's level.

Offers join the graph one by one, those nearest a robust fit first, while the potentials are kept feasible by SPFA. So a
negative cycle always runs through the newcomer, which is the cycle's least believable offer, and that one is left out.
"""

from collections import deque
from collections.abc import Hashable, Sequence
from math import log, log1p
from statistics import median, median_high
from typing import NamedTuple

DEFAULT_TOLERANCE = 0.5  # either way, so that a half-price sale is still in line
_POLISHES = 3
_ROUNDING = 1e-9


class Quote(NamedTuple):
    product: Hashable
    shop: Hashable
    price: float


class _Arc(NamedTuple):
    head: int
    weight: float
    quote: int


def screen(quotes: Sequence[Quote], tolerance: float = DEFAULT_TOLERANCE) -> dict[int, list[int]]:
    """For each quote that is out of line, its negative cycle: indices, with its own first. The rest are consistent."""
    nodes: dict[Hashable, int] = {}
    shops = [nodes.setdefault(("shop", quote.shop), len(nodes)) for quote in quotes]
    shop_count = len(nodes)
    products = [nodes.setdefault(("product", quote.product), len(nodes)) for quote in quotes]
    logs, slack = [log(quote.price) for quote in quotes], log1p(tolerance)
    potentials = _robust_fit(shops, products, logs, shop_count, len(nodes))
    misfits = [abs(logs[at] - potentials[products[at]] + potentials[shops[at]]) for at in range(len(quotes))]
    arcs: list[list[_Arc]] = [[] for _ in nodes]
    cycles = {}
    for at in sorted(range(len(quotes)), key=misfits.__getitem__):
        shop, product = shops[at], products[at]
        up, down = _Arc(product, logs[at] + slack, at), _Arc(shop, slack - logs[at], at)
        if cycle := _relax(arcs, potentials, shop, up) or _relax(arcs, potentials, product, down):
            cycles[at] = cycle
        else:
            arcs[shop].append(up)
            arcs[product].append(down)
    return cycles


def _relax(arcs: list[list[_Arc]], potentials: list[float], tail: int, new: _Arc) -> list[int] | None:
    """Lower the potentials until the new arc holds too. If that would lower its own tail, return the cycle instead."""
    if potentials[tail] + new.weight >= potentials[new.head] - _ROUNDING:
        return None
    lowered = {new.head: potentials[tail] + new.weight}
    came_by = {new.head: (tail, new.quote)}
    queue, queued = deque([new.head]), {new.head}
    while queue:
        queued.remove(node := queue.popleft())
        reach = lowered[node]
        for head, weight, quote in arcs[node]:
            if reach + weight < lowered.get(head, potentials[head]) - _ROUNDING:
                lowered[head], came_by[head] = reach + weight, (node, quote)
                if head == tail:
                    return _trace(came_by, tail)
                if head not in queued:
                    queue.append(head)
                    queued.add(head)
    for node, value in lowered.items():
        potentials[node] = value
    return None


def _trace(came_by: dict[int, tuple[int, int]], tail: int) -> list[int]:
    node, quote = came_by[tail]
    quotes = [quote]
    while node != tail:
        node, quote = came_by[node]
        quotes.append(quote)
    return quotes[::-1]


def _robust_fit(shops: list[int], products: list[int], logs: list[float], shop_count: int, count: int) -> list[float]:
    """Tukey's median polish. It stalls from a poor start, so levels first spread outwards from the largest shop."""
    seen: list[list[tuple[int, float]]] = [[] for _ in range(count)]  # neighbours, and this node's lead over each
    for shop, product, price in zip(shops, products, logs, strict=True):
        seen[shop].append((product, -price))
        seen[product].append((shop, price))
    for shop in range(shop_count):  # a product that one shop sells alone says nothing of its level
        seen[shop] = [pair for pair in seen[shop] if len(seen[pair[0]]) > 1]
    fit: dict[int, float] = {}
    reached: set[int] = set()
    for first in sorted(range(shop_count), key=lambda shop: -len(seen[shop])):
        queue = deque([] if first in reached else [first])
        reached.add(first)
        while queue:
            node = queue.popleft()
            fit[node] = median([fit[other] + lead for other, lead in seen[node] if other in fit] or [0.0])
            queue += (fresh := dict.fromkeys(other for other, _ in seen[node] if other not in reached))
            reached.update(fresh)
    for _ in range(_POLISHES):
        for node in reversed(range(count)):
            fit[node] = median([fit[other] + lead for other, lead in seen[node]] or [0.0])
    # Between two offers nothing can decide. Doubting the cheaper keeps a misreading from the top of the list.
    for node in range(shop_count, count):
        fit[node] = median_high(fit[other] + lead for other, lead in seen[node])
    return [fit[node] for node in range(count)]
