"""Finds the backlog's rows by key and by host. It is in memory, at 20 bytes a link."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from focused.records.terms import Floats, Ints

_ID_BITS = 32
_ID = (1 << _ID_BITS) - 1
_MOST_UNSORTED = 30_000


class Segment(NamedTuple):
    """The links that one step added for a topic. Their ids follow each other."""

    first: int
    topic: str
    new_hosts: list[str]  # a topic's hosts are numbered as they come
    hosts: NDArray[np.uint32]
    keys: Ints
    scores: Floats


class BacklogIndex:
    """A link that has left the backlog keeps its id, and has a score of minus infinity."""

    def __init__(self, segments: Iterable[Segment] = (), left: Iterable[int] = ()) -> None:
        self._scores = array("d")
        self._host_numbers = defaultdict[str, dict[str, int]](dict)
        self._ids_by_host = defaultdict[str, list[Any]](list)  # arrays, by the host's number
        self._unsorted = defaultdict[int, list[int]](list)
        self._marks, by_host = array("q"), defaultdict[str, Any](lambda: array("q"))
        for segment in segments:
            ids = self._append(segment)
            self._marks.frombytes((segment.keys & ~_ID | ids).tobytes())
            by_host[segment.topic].frombytes((segment.hosts.astype(np.int64) << _ID_BITS | ids).tobytes())
        self._sorted.sort()
        for topic, packed in by_host.items():
            (marks := np.frombuffer(packed, np.int64)).sort()
            starts = marks.searchsorted(np.arange(1, len(self._host_numbers[topic])) << _ID_BITS)
            self._ids_by_host[topic] = [array("I", ids.astype(np.uint32).tobytes()) for ids in np.split(marks, starts)]
        self.remove(list(left))

    @property
    def next_id(self) -> int:
        return len(self._scores)

    @property
    def scores(self) -> Floats:
        """By id. Nothing can be added while this view is held."""
        return np.frombuffer(self._scores)

    def segment(self, topic: str, keys: list[int], hosts: list[str], scores: list[float]) -> Segment:
        known = self._host_numbers[topic]
        new = {host: len(known) + at for at, host in enumerate(dict.fromkeys(h for h in hosts if h not in known))}
        numbers = np.array([new[host] if host in new else known[host] for host in hosts], np.uint32)
        return Segment(self.next_id, topic, list(new), numbers, np.array(keys, np.int64), np.array(scores, float))

    def add(self, segment: Segment) -> None:
        by_host = self._ids_by_host[segment.topic]
        by_host += [array("I") for _ in segment.new_hosts]
        ids = self._append(segment).tolist()
        for each, host, key in zip(ids, segment.hosts.tolist(), segment.keys.tolist(), strict=True):
            by_host[host].append(each)
            self._unsorted[key].append(each)
        if len(self._unsorted) > _MOST_UNSORTED:
            self._sort_in()

    def remove(self, ids: list[int]) -> None:
        self.scores[ids] = -inf

    def may_hold(self, keys: Collection[int]) -> list[int]:
        """The ids of all links with these keys, and rarely of another."""
        found = [each for key in keys if key in self._unsorted for each in self._unsorted[key]]
        marks, lowest = self._sorted, np.fromiter(keys, np.int64, len(keys)) & ~_ID
        starts, ends = marks.searchsorted(lowest), marks.searchsorted(lowest | _ID)
        for at in np.flatnonzero(starts < ends):
            found += (marks[starts[at] : ends[at]] & _ID).tolist()
        return [each for each in found if self._scores[each] > -inf]

    def best_of_host(self, topic: str, host: str, limit: int | None = None) -> list[int]:
        """Their ids, in no order."""
        if (number := self._host_numbers[topic].get(host)) is None:
            return []
        ids = np.frombuffer(self._ids_by_host[topic][number], np.uint32)
        if limit is not None and len(ids) > limit:
            ids = ids[self.scores[ids].argpartition(-limit)[-limit:]]
        return list(ids[self.scores[ids] > -inf].tolist())

    def best_by_host(self, topic: str) -> dict[str, float]:
        scores = self.scores
        best = (float(scores.take(np.frombuffer(ids, np.uint32)).max()) for ids in self._ids_by_host[topic])
        return {host: score for host, score in zip(self._host_numbers[topic], best, strict=True) if score > -inf}

    def with_keys_up_to(self, highest: int) -> list[int]:
        """The ids of all such links, and perhaps of a few others."""
        found = [each for key, ids in self._unsorted.items() if key <= highest for each in ids]
        found += (self._sorted[: self._sorted.searchsorted(highest | _ID)] & _ID).tolist()
        return [each for each in found if self._scores[each] > -inf]

    def _append(self, segment: Segment) -> Ints:
        numbers = self._host_numbers[segment.topic]
        numbers |= {host: len(numbers) + at for at, host in enumerate(segment.new_hosts)}
        self._scores.extend([-inf] * (segment.first - self.next_id))  # those of a topic that was forgotten
        self._scores.frombytes(segment.scores.tobytes())
        return np.arange(segment.first, self.next_id)

    @property
    def _sorted(self) -> Ints:
        """Each is the high half of a key, with an id as its low half."""
        return np.frombuffer(self._marks, np.int64)

    def _sort_in(self) -> None:
        self._marks.extend(key & ~_ID | each for key, ids in self._unsorted.items() for each in ids)
        self._unsorted.clear()
        self._sorted.sort(kind="stable")  # it finds the sorted part, and only merges
