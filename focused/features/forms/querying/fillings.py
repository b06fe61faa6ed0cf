"""Ranking the ways to fill in a form, by what each value is worth and what it has brought."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import prod

from focused.features.forms.querying.values import Slots, Value
from focused.features.forms.tables import FormQuery, Reply

_FILLINGS_LOOKED_AT = 5000
_USED_WORD = 0.4  # with other options, a word brings mostly what it brought before


def best_filling(
    slots: Slots, words: Sequence[Value], queries: Sequence[FormQuery], gains: Sequence[float]
) -> dict[str, str] | None:
    """The best that has not been tried. `gains` are the new relevant pages of each query."""
    values = dict(slots.values)
    if slots.box:
        uses = Counter(query.filling.get(slots.box) for query in queries)
        words = [word._replace(weight=word.weight * _USED_WORD ** uses[word.text]) for word in words]
        values[slots.box] = [*slots.blank_box(), *words]
    best_gain = max(gains, default=0) or 1
    # Half for finding anything, so that a value that works is kept while the words run dry.
    rewards = [(bool(query.results) + gain / best_gain) / 2 for query, gain in zip(queries, gains, strict=True)]
    learned = {name: _reweighed(name, some, queries, rewards) for name, some in values.items()}
    tried = [query.filling for query in queries]
    for chosen in islice(_best_first(learned), _FILLINGS_LOOKED_AT):
        filling = {name: value.text for name, value in chosen.items() if value.text is not None}
        says_enough = slots.box is None or any(value.is_wanted for value in chosen.values())
        if says_enough and filling not in tried and not _narrows_an_empty_query(filling, slots, queries):
            return filling
    return None


def _reweighed(name: str, values: list[Value], queries: Sequence[FormQuery], rewards: Sequence[float]) -> list[Value]:
    """A value's weight, times the mean reward of its queries and of one imagined query that went well."""
    counts, sums = Counter[str | None](), dict[str | None, float]()
    for query, reward in zip(queries, rewards, strict=True):
        counts[text := query.filling.get(name)] += 1
        sums[text] = sums.get(text, 0) + reward
    found = [
        each._replace(weight=each.weight * (1 + sums.get(each.text, 0)) / (1 + counts[each.text])) for each in values
    ]
    return sorted(found, key=lambda value: -value.weight)


def _narrows_an_empty_query(filling: Mapping[str, str], slots: Slots, queries: Sequence[FormQuery]) -> bool:
    """Only if the form, left as it is, is known to find things: its own choices may be the wrong ones."""
    plain = [query for query in queries if query.filling.keys() == {slots.box}]
    has_results = any(query.results for query in plain)
    return has_results and any(each.reply == Reply.EMPTY and each.filling.items() <= filling.items() for each in plain)


def _best_first(values: Mapping[str, list[Value]]) -> Iterator[dict[str, Value]]:
    """Every combination of the sorted values, by the product of their weights."""
    if not values or not all(values.values()):
        return
    lists = list(values.values())

    def ranked(places: tuple[int, ...], moved: int) -> tuple[float, tuple[int, ...], int]:
        return -prod(some[at].weight for some, at in zip(lists, places, strict=True)), places, moved

    waiting = [ranked((0,) * len(lists), 0)]
    while waiting:
        _, places, moved = heapq.heappop(waiting)
        yield {name: values[name][at] for name, at in zip(values, places, strict=True)}
        for index in range(moved, len(lists)):  # never an earlier field, so each combination is reached once
            if places[index] + 1 < len(lists[index]):
                heapq.heappush(waiting, ranked((*places[:index], places[index] + 1, *places[index + 1 :]), index))
