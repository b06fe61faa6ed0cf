"""Finds prices that cannot all be right.

A log price should be its product's value plus its shop's level, give or take a tolerance. With a potential for each
product, and minus the level for each shop, an offer is two difference constraints:

    product - shop <= log price + tolerance        shop - product <= tolerance - log price

They can all be met exactly when their graph has no negative cycle. A currency is only a part of a shop's level.

A path through a product is kept as one arc between two shops, and only the tightest for each pair, so that the graph is
as small as the number of shops.

Offers join the graph one by one, those nearest a robust fit first, while the potentials are kept feasible by SPFA. So a
negative cycle always runs through the newcomer, which is the cycle's least believable offer, and that one is left out.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from math import inf, log, log1p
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
    weight: float
    quotes: tuple[int, int]  # of one product, at the tail's shop and at the head's


_NO_ARC = _Arc(inf, (-1, -1))


def screen(quotes: Sequence[Quote], tolerance: float = DEFAULT_TOLERANCE) -> dict[int, list[int]]:
    """For each quote that is out of line, its negative cycle: indices, with its own first. The rest are consistent."""
    nodes: dict[Hashable, int] = {}
    shops = [nodes.setdefault(("shop", quote.shop), len(nodes)) for quote in quotes]
    shop_count = len(nodes)
    products = [nodes.setdefault(("product", quote.product), len(nodes)) for quote in quotes]
    logs, slack = [log(quote.price) for quote in quotes], 2 * log1p(tolerance)
    fit = _robust_fit(shops, products, logs, shop_count, len(nodes))
    misfits = [abs(logs[at] - fit[products[at]] + fit[shops[at]]) for at in range(len(quotes))]
    graph = _Graph(fit[:shop_count])
    believed: dict[int, list[int]] = defaultdict(list)
    cycles = {}
    for at in sorted(range(len(quotes)), key=misfits.__getitem__):
        pairs = (pair for other in believed[products[at]] for pair in ((at, other), (other, at)))
        if cycle := graph.add((shops[a], shops[b], _Arc(logs[a] - logs[b] + slack, (a, b))) for a, b in pairs):
            cycles[at] = list(dict.fromkeys([at, *cycle]))
        else:
            believed[products[at]].append(at)
    return cycles


class _Graph:
    """Always: potentials[head] <= potentials[tail] + weight."""

    def __init__(self, potentials: list[float]) -> None:
        self._potentials = potentials
        self._arcs: list[dict[int, _Arc]] = [{} for _ in potentials]

    def add(self, arcs: Iterable[tuple[int, int, _Arc]]) -> list[int] | None:
        """Add them all, or else none and return the quotes of a negative cycle."""
        replaced: list[tuple[int, int, _Arc]] = []
        for tail, head, arc in arcs:
            old = self._arcs[tail].get(head, _NO_ARC)
            if arc.weight >= old.weight:
                continue
            if cycle := self._relax(tail, head, arc):
                for start, end, before in reversed(replaced):
                    self._arcs[start][end] = before
                return cycle
            replaced.append((tail, head, old))
            self._arcs[tail][head] = arc
        return None

    def _relax(self, tail: int, head: int, new: _Arc) -> list[int] | None:
        """Lower potentials until the new arc holds too. If that would lower its own tail, there is a cycle."""
        potentials = self._potentials
        if potentials[tail] + new.weight >= potentials[head] - _ROUNDING:
            return None
        lowered, came_by = {head: potentials[tail] + new.weight}, {head: (tail, new)}
        queue, queued = deque([head]), {head}
        while queue and tail not in lowered:
            queued.remove(node := queue.popleft())
            for target, arc in self._arcs[node].items():
                if (reach := lowered[node] + arc.weight) < lowered.get(target, potentials[target]) - _ROUNDING:
                    lowered[target], came_by[target] = reach, (node, arc)
                    if target not in queued:
                        queue.append(target)
                        queued.add(target)
        if tail in lowered:
            return _trace(came_by, tail)
        for node, value in lowered.items():
            potentials[node] = value
        return None


def _trace(came_by: dict[int, tuple[int, _Arc]], tail: int) -> list[int]:
    node, quotes = tail, list[int]()
    while node != tail or not quotes:
        node, arc = came_by[node]
        quotes[:0] = arc.quotes
    return quotes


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
