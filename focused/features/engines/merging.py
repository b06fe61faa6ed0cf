"""One order from many rankings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from focused.records.urls import fingerprint, host_of

_DAMPING = 60  # the usual constant: agreement between rankings counts for more than a high place in one


def merge(rankings: Iterable[Sequence[str]]) -> list[str]:
    """Reciprocal rank fusion, which needs no scores from the engines. A page keeps its first spelling."""
    urls: dict[int, str] = {}
    worth: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, (key, url) in enumerate({fingerprint(url): url for url in ranking}.items(), 1):
            urls.setdefault(key, url)
            worth[key] += 1 / (_DAMPING + rank)
    return [urls[key] for key in sorted(worth, key=lambda key: -worth[key])]


def spread(urls: Iterable[str]) -> list[str]:
    """Every host's best, then every host's second best, and so on."""
    seen, turns = Counter[str](), {}
    for url in urls:
        seen[host_of(url)] += 1
        turns[url] = seen[host_of(url)]
    return sorted(turns, key=turns.__getitem__)
