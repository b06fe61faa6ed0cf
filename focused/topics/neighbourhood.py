"""The part of an ontology that matters to a topic: its concepts, and those near them."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from heapq import heappop, heappush
from pathlib import Path
from typing import TYPE_CHECKING

from focused.language.folding import fold
from focused.records.concept import Concept
from focused.records.errors import FocusedError
from focused.records.extras import require_extra
from focused.records.reason import Message
from focused.topics.topic import MAX_KEYWORDS, Topic

if TYPE_CHECKING:
    from focused.topics.ontology import Term

MAX_CONCEPTS = 500
_LABELS_AS_KEYWORDS = 50
# Each step along a relation multiplies a concept's weight by this.
_STEPS = {"same": 1.0, "narrower": 0.8, "related": 0.4, "broader": 0.4}
_LEAST_WEIGHT = 0.1
_QUALIFIER = re.compile(r"(?<=\w)\s*[(（][^()（）]*[)）]$")


def with_concepts(topic: Topic) -> Topic:
    """The topic as a store keeps it, with all that it needs from its ontology."""
    near = read_concepts(topic)
    return topic.model_copy(update={"near_concepts": near}) if near else topic


def with_labels(topic: Topic) -> Topic:
    """The topic as it is pursued: the labels of its own and narrower concepts are keywords too."""
    within = [label for each in topic.near_concepts if each.relation in ("same", "narrower") for label in each.labels]
    keywords = list(dict.fromkeys(topic.keywords + within[:_LABELS_AS_KEYWORDS]))[:MAX_KEYWORDS]
    return topic.model_copy(update={"keywords": keywords}) if within else topic


def read_concepts(topic: Topic) -> list[Concept]:
    """The concepts that count for the topic, heaviest first."""
    if topic.ontology is None:
        if topic.concepts:
            raise FocusedError("concepts need an ontology: give the file that has them")
        return []
    path = Path(topic.ontology).expanduser()
    terms = _read(path, path.stat().st_mtime_ns if path.is_file() else 0)
    if topic.concepts:
        return _around(terms, [iri for name in topic.concepts for iri in _named(terms, name, path)])
    if own := [iri for keyword in topic.keywords for iri in _matches(terms, keyword)]:
        return _around(terms, own)
    raise FocusedError(f"give concepts: no keyword is the label of a concept in {path}")


@lru_cache(maxsize=1)
def _read(path: Path, _changed_at: int) -> dict[str, "Term"]:
    require_extra("ontology", Message("an ontology"))
    from focused.topics.ontology import read_ontology

    return read_ontology(path)


def _named(terms: Mapping[str, "Term"], name: str, path: Path) -> list[str]:
    found = _matches(terms, name)
    if not found:
        labels = {label.lower(): label for term in terms.values() for label in term.names + term.synonyms}
        close = get_close_matches(name.lower(), labels, n=1)
        raise FocusedError(
            f"{path} has no concept {name!r}" + (f"; did you mean {labels[close[0]]!r}?" if close else "")
        )
    if any(("same", other) not in terms[found[0]].neighbours for other in found[1:]):
        raise FocusedError(f"{name!r} names {len(found)} concepts in {path}; give an IRI: {', '.join(found[:5])}")
    return found


def _matches(terms: Mapping[str, "Term"], name: str) -> list[str]:
    """By IRI; or else by name, by the IRI's end, by synonym or by name without its qualifier, in that order."""
    from focused.topics.ontology import local_name

    if name.strip("<>") in terms:
        return [name.strip("<>")]
    wanted, ranked = _plain(name), []
    for iri, term in terms.items():
        tiers = (term.names, [local_name(iri)], term.synonyms, _labels(term))
        ranked += [(tier, iri) for tier, labels in enumerate(tiers) if wanted in map(_plain, labels)]
    return sorted(iri for tier, iri in ranked if tier == min(ranked)[0])


def _around(terms: Mapping[str, "Term"], own: Sequence[str]) -> list[Concept]:
    """Dijkstra's search, where the way to a concept also says how it stands to the topic."""
    edge, seen, found = [(-1.0, iri, "same") for iri in sorted(own)], set[str](), list[Concept]()
    while edge and len(found) < MAX_CONCEPTS:
        negated, iri, relation = heappop(edge)
        if iri in seen:
            continue
        seen.add(iri)
        if labels := _labels(terms[iri]):
            found.append(Concept(labels, round(-negated, 4), relation))
        for step, other in terms[iri].neighbours:
            if -negated * _STEPS[step] >= _LEAST_WEIGHT:
                heappush(edge, (negated * _STEPS[step], other, _then(relation, step)))
    if not found:
        raise FocusedError("neither the topic's concepts nor those near them have a label")
    return found


def _then(relation: str, step: str) -> str:
    """What lies under a broader concept is part of the broader topic. Any other turn leads aside."""
    if relation == "same" or step in ("same", relation):
        return relation if step == "same" else step
    return "broader" if (relation, step) == ("broader", "narrower") else "related"


def _labels(term: "Term") -> list[str]:
    """As a page would have them: "bronze (metal)" is "bronze"."""
    return list(dict.fromkeys(_QUALIFIER.sub("", label) for label in term.names + term.synonyms))


def _plain(label: str) -> str:
    return re.sub(r"[\s_-]+", "", fold(label))
