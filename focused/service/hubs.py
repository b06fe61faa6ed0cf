"""The pages that lead to a topic, and those that they lead to."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from focused.graph.hits import hits
from focused.graph.link_graph import LinkGraph
from focused.graph.salsa import salsa
from focused.records.entry import State
from focused.store import Database
from focused.store.links import LinkQueries

# A site's links to itself are mostly menus. They still count a little, or a crawl of one site would have no hubs.
_OWN_SITE_WEIGHT = 0.1


def hub_rows(db: Database, topic: str | None, method: str, limit: int) -> Iterator[dict[str, Any]]:
    """The best hubs, and then the best authorities. Only links to relevant pages count, so a hub need not be one."""
    relevant = db.verdicts.best(db.topics.names(topic))
    graph = _links_to(db, relevant)
    entries = db.queue.entries(graph.keys.tolist())
    hosts = np.unique([entries[key].host for key in graph.keys.tolist()], return_inverse=True)[1]
    rows, columns = graph.links.nonzero()
    weights = np.where(hosts[rows] == hosts[columns], _OWN_SITE_WEIGHT, 1.0)
    links = csr_array((weights, (rows, columns)), graph.links.shape)
    for role, scores in zip(("hub", "authority"), salsa(links) if method == "salsa" else hits(links), strict=True):
        best = [at for at in np.argsort(-scores, kind="stable")[:limit] if scores[at] > 0]
        pages = db.pages.get_many(graph.keys[best].tolist())
        counts = graph.links.sum(axis=1 if role == "hub" else 0)
        for at in best:
            page = pages[int(graph.keys[at])]
            score, count = round(float(scores[at]), 6), int(counts[at])
            yield {"role": role, "url": page.url, "title": page.title, "score": score, "links": count}


def _links_to(db: Database, relevant: list[int]) -> LinkGraph:
    """A link to a URL that redirected is a link to where it led."""
    wanted = {key: key for key in relevant}
    for entry in LinkQueries(db.connection).in_state(State.REDIRECTED):
        if (end := db.queue.destination(entry.key)) in wanted:
            wanted[entry.key] = end
    unlisted = set(LinkQueries(db.connection).unlisted())
    linking = ((key, [wanted[to] for to in targets.tolist() if to in wanted]) for key, targets in db.pages.graph())
    return LinkGraph.of(
        (key, np.array(targets, np.int64)) for key, targets in linking if targets and key not in unlisted
    )
